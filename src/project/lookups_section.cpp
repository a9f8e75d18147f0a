#include "project/sections.hpp"

namespace weir {
namespace {

Keys lookup_keys(LookupSpec& lookup) {
  return source_keys(lookup.table,
                     {{"key", "The column to search (default: the first)", form::text(lookup.key)},
                      {"value", "The column to give (default: the first other one)", form::text(lookup.value)}});
}

void add_lookup(Project& project, const Yaml& name, const Yaml& body, LookupSpec lookup) {
  require_source(name, body);
  lookup.table.name = name.text;
  project.lookups.add(name.text, name.span, std::move(lookup));
}

}  // namespace

Key lookups_section(Project& project) {
  return {"lookups", "Tables of keys and values, for lookup() and in_lookup()",
          form::definitions<LookupSpec>(lookup_keys, std::bind_front(add_lookup, std::ref(project)))};
}

}  // namespace weir
