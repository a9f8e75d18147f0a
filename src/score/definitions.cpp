#include "score/definitions.hpp"

#include <algorithm>

namespace weir {
namespace {

ScorePart& find_or_add(std::vector<ScorePart>& parts, const std::string& name) {
  const auto found = std::ranges::find(parts, name, &ScorePart::name);
  return found != parts.end() ? *found : parts.emplace_back(ScorePart{.name = name});
}

}  // namespace

std::vector<Scorecard> Definitions::scorecards_or_default() const {
  if (!scorecards.empty()) return scorecards;
  Scorecard overall{.name = "Overall"};
  for (const CheckDefinition& check : checks) {
    ScorePart& dimension = find_or_add(overall.dimensions, check.dimension.empty() ? "Other" : check.dimension);
    find_or_add(dimension.parts, check.rule.empty() ? check.name : check.rule)
        .parts.push_back({.name = check.name});
  }
  return {overall};
}

}  // namespace weir
