#include "cli/other_tables.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "io/open_table.hpp"

namespace weir {

void OtherTables::declare(Options& options) {
  options
      .add("--with", "NAME=TABLE",
           "Another table for in_table() and of_table(); its first two columns are a lookup",
           [this](const std::string& pair) {
             const auto [name, location] = parse_pair(pair, "NAME=TABLE");
             if (!entries_.emplace(name_key(name), Entry{location}).second)
               throw Error(fmt::format("two tables are named `{}`", name));
           })
      .repeated();
}

const Source& OtherTables::table(std::string_view name) {
  const auto found = entries_.find(name_key(name));
  if (found == entries_.end()) {
    const std::string near = suggest(name, std::ranges::to<std::vector>(std::views::keys(entries_)));
    throw Error(fmt::format("no table named `{}`", name),
                near.empty() ? fmt::format("give it with --with {}=TABLE", name) : near);
  }
  if (!found->second.table) found->second.table = open_table(found->second.location);
  return *found->second.table;
}

std::vector<std::string> OtherTables::files() {
  std::vector<std::string> all;
  for (const auto& [name, entry] : entries_) std::ranges::copy(table(name).files(), std::back_inserter(all));
  return all;
}

}  // namespace weir
