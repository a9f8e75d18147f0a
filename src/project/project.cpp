#include "project/project.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "lang/lexer.hpp"

namespace weir {
namespace {

std::string describe(const CheckSpec& check) {
  std::vector<std::string> parts{
      fmt::format("{} {}", check.sense == Sense::kExpect ? "expect" : "fail when", trim(check.rule.text))};
  for (const NameBinding& binding : check.mappings) {
    parts.push_back(fmt::format("{}{} = {}", binding.name,
                                binding.type == Type::kAny ? "" : fmt::format(" ({})", type_name(binding.type)),
                                binding.constant ? quote_text(*binding.constant) : quote_name(binding.column)));
  }
  if (check.where) parts.push_back(fmt::format("where {}", trim(check.where->text)));
  if (!check.group_by.empty()) parts.push_back(fmt::format("by {}", fmt::join(check.group_by, ", ")));
  if (check.on_missing != OnMissing::kUnknown)
    parts.emplace_back(check.on_missing == OnMissing::kFail ? "missing fails" : "missing passes");
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::filesystem::path Project::store_folder() const {
  return std::filesystem::path(files.front()).parent_path() / ".weir";
}

Definitions Project::definitions() const {
  Definitions all{.scorecards = scorecards.all()};
  for (const ProjectCheck& check : checks.all()) {
    all.checks.push_back({.name = check.spec.name,
                          .table = check.table,
                          .rule = check.rule == check.spec.name ? "" : check.rule,
                          .text = describe(check.spec),
                          .dimension = check.labels.dimension,
                          .cost = check.labels.cost,
                          .description = check.labels.description,
                          .owner = check.labels.owner});
  }
  return all;
}

}  // namespace weir
