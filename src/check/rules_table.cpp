#include "check/rules_table.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "lang/parser.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

/// The text of two columns, for each row in which either has any.
std::vector<std::pair<std::string, std::string>> read_pairs(const Source& table, std::string_view first,
                                                            std::string_view second, std::string_view role) {
  const std::size_t left = table.column(first, role);
  const std::size_t right = table.column(second, role);
  std::vector<std::pair<std::string, std::string>> pairs;
  Cursor cursor(table, {.columns = {left, right}, .stop_at_malformed = true});
  while (const Batch* const batch = cursor.next()) {
    for (std::size_t row = 0; row < batch->size; ++row) {
      const auto text = [&](std::size_t column) {
        return std::string(trim(cell_text(batch->columns[column][row], table.field(column))));
      };
      if (!text(left).empty() || !text(right).empty()) pairs.emplace_back(text(left), text(right));
    }
  }
  return pairs;
}

}  // namespace

std::vector<CheckSpec> read_rules(const Source& table) {
  std::vector<CheckSpec> checks;
  for (auto& [name, rule] :
       read_pairs(table, "rule_name", "rule", "a table of rules needs the columns rule_name and rule")) {
    if (name.empty()) name = rule;
    checks.push_back({.name = name,
                      .rule = {fmt::format("rule `{}` of {}", name, table.name()), rule},
                      .sense = Sense::kFailWhen});
  }
  if (checks.empty()) throw Error(fmt::format("{} holds no rules", table.name()));
  return checks;
}

Library read_functions(const Source& table) {
  Library library;
  for (const auto& [declaration, body] : read_pairs(
           table, "declaration", "function", "a table of functions needs the columns declaration and function")) {
    const std::size_t gap = declaration.find_first_of(" \t");
    const std::string name = declaration.substr(0, gap);
    Library parsed = parse_library(
        {fmt::format("function `{}` of {}", name, table.name()),
         fmt::format("function {} return {} {}\nend function", name, declaration.substr(name.size()), body)});
    if (parsed.empty() || gap == std::string::npos) {
      throw Error(fmt::format("{}: `{}` is not a declaration", table.name(), declaration),
                  "write a name and a return type, such as: initials string");
    }
    library.push_back(std::move(parsed.front()));
  }
  return library;
}

}  // namespace weir
