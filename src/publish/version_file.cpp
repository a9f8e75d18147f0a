#include "publish/version_file.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "base/encoding.hpp"
#include "base/file.hpp"
#include "base/setting.hpp"
#include "base/text.hpp"
#include "lang/parser.hpp"
#include "project/sections.hpp"
#include "project/yaml_text.hpp"
#include "publish/frozen_table.hpp"

namespace weir {
namespace {

using form::Text;

constexpr std::size_t kFormat = 1;
constexpr std::string_view kStart = "published_format: ";
constexpr std::size_t kMostHeadBytes = std::size_t{16} << 10;
/// Below what read_text_file() takes.
constexpr std::size_t kMostMebibytes = 60;

std::string checksum_line(std::string_view text) {
  return fmt::format("checksum: xxh3-{:016x}\n", XXH3_64bits(text.data(), text.size()));
}

/// Git and mail may change the line ends of a file on its way.
std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

Version parse_version(Text text) {
  const std::vector<std::string_view> parts = split(text, '.');
  if (parts.size() != 2) throw Error(fmt::format("`{}` is not MAJOR.MINOR", text));
  return {parse_count(std::string(parts[0]), 1), parse_count(std::string(parts[1]), 0)};
}

Publication parse_head(const std::string& path, std::string_view text) {
  if (!text.starts_with(kStart))
    throw Error(fmt::format("{} is not a published rule set", path),
                "`weir export` writes one; a project file goes after --project");
  const std::string_view format = text.substr(0, text.find('\n')).substr(kStart.size());
  if (format != std::to_string(kFormat))
    throw Error(fmt::format("{} is in format {}, and this weir reads published versions up to format {}", path,
                            printable(format, 20), kFormat),
                "use a later release of weir");
  Diagnostics mistakes;
  const YamlFile head(path, std::string(text.substr(0, text.find("\n\n"))), mistakes);
  Publication found;
  const Form fields = form::record(
      {{"ruleset", "", form::text(found.set), kRequired},
       {"version", "", form::parsed([&](Text version) { found.version = parse_version(version); }), kRequired},
       {"serial", "", form::count(1, [&](std::size_t serial) { found.serial = serial; }), kRequired},
       {"name", "", form::text(found.name)},
       {"by", "", form::text(found.by), kRequired},
       {"at", "", form::text(found.at), kRequired},
       {"note", "", form::text(found.note)}});
  form::record({{"published_format", "", form::parsed([](Text) {})}, {"published", "", fields, kRequired}})
      .read(head.root());
  mistakes.throw_if_any();
  return found;
}

Form functions_form(Library& library) {
  return form::named([&library](const Yaml& /*name*/) {
    return form::scalar([&library](const Yaml& text) {
      std::ranges::move(parse_library({text.span.code->origin, text.text, text.span.line() + 1}),
                        std::back_inserter(library));
    });
  });
}

/// `keys_of` gives the keys that a definition has besides its table.
template <class Spec>
Form tables_form(Named<Spec>& all, TableSpec& (*table_of)(Spec&), Keys (*keys_of)(Spec&)) {
  return form::named([&all, table_of, keys_of](const Yaml& name) {
    return Form{[&all, table_of, keys_of, &name](const Yaml& body) {
      Spec spec;
      TableSpec& table = table_of(spec);
      table.name = name.text;
      Keys keys = frozen_table_keys(name.text, table.held);
      std::ranges::move(keys_of(spec), std::back_inserter(keys));
      form::record(std::move(keys)).read(body);
      all.add(name.text, name.span, std::move(spec));
    }};
  });
}

Keys table_keys(TableSpec& table) { return {{"key", "", form::texts(table.key)}}; }

Keys lookup_keys(LookupSpec& lookup) {
  return {{"key", "", form::text(lookup.key)}, {"value", "", form::text(lookup.value)}};
}

}  // namespace

std::string seal(const Publication& publication, const std::string& contents) {
  std::string text = fmt::format("{}{}\npublished:\n", kStart, kFormat);
  const auto add = [&text](const char* key, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {}: {}\n", key, double_quoted(value));
  };
  add("ruleset", publication.set);
  add("version", publication.version.text());
  add("serial", std::to_string(publication.serial));
  add("name", publication.name);
  add("by", publication.by);
  add("at", publication.at);
  add("note", publication.note);
  if (text.size() > kMostHeadBytes / 2) throw Error("the note is too long", "keep it under 7,000 bytes");
  text += fmt::format("\n{}\n", contents);
  if (text.size() > kMostMebibytes << 20)
    throw Error(fmt::format("a version may take {} MiB, and this one would take more", kMostMebibytes),
                "it holds a copy of each table that its rules and tests read; use smaller ones");
  return text + checksum_line(text);
}

bool is_version_file(const std::string& path) { return File::open(path).start(kStart.size()) == kStart; }

Publication read_publication(const std::string& path) {
  return parse_head(path, without_returns(File::open(path).start(kMostHeadBytes)));
}

VersionFile VersionFile::read(const std::string& path) {
  std::string text = without_returns(read_text_file(path));
  Publication publication = parse_head(path, text);
  const std::string_view sealed = std::string_view(text).substr(0, text.rfind("\nchecksum: ") + 1);
  if (trim(std::string_view(text).substr(sealed.size())) != trim(checksum_line(sealed)))
    throw Error(fmt::format("{} has been changed or cut short since it was published", path),
                "restore it from a copy; to change the rules, edit the project and publish again");
  return {path, std::move(publication), std::move(text)};
}

Project thaw(const std::string& origin, std::string text) {
  Project project{.files = {origin}};
  Diagnostics mistakes;
  const YamlFile file(origin, std::move(text), mistakes);
  const Key rulesets = rulesets_section(project);
  const Form read_already{[](const Yaml&) {}};
  form::record({{"published_format", "", read_already},
                {"published", "", read_already},
                {"checksum", "", read_already},
                {"functions", "", functions_form(project.library)},
                {"tables", "",
                 tables_form<TableSpec>(
                     project.tables, [](TableSpec& table) -> TableSpec& { return table; }, table_keys)},
                {"lookups", "",
                 tables_form<LookupSpec>(
                     project.lookups, [](LookupSpec& lookup) -> TableSpec& { return lookup.table; }, lookup_keys)},
                rulesets})
      .read(file.root());
  rulesets.finish();
  mistakes.throw_if_any();
  return project;
}

}  // namespace weir
