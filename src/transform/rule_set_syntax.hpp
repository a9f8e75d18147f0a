#pragma once

#include <set>

#include "transform/rule_set.hpp"

namespace weir {

/// A rule set as one EEL program, whose spans still point into each rule's own text.
struct StitchedRules {
  /// What the program calls the value that a variable starts each row with. No rule can spell it by accident.
  [[nodiscard]] static std::string start_of(const std::string& variable) { return variable + kStartSuffix; }
  static constexpr const char* kStartSuffix = " at the start";

  /// With `tracks`, the program has a tally for each rule.
  StitchedRules(const RuleSet& set, bool tracks, Diagnostics& diagnostics);

  syntax::Program program;
  std::vector<RuleSet::Variable> variables;
  /// By name_key(): the variables that a rule may change, or that are only outputs.
  std::set<std::string> assigned;
  /// The same, and those whose value may not fit. The program declares them and first assigns each its start_of(),
  /// so that a misfit counts once; any other stands for its column or constant itself.
  std::set<std::string> declared;
  std::vector<std::string> rule_names;
};

}  // namespace weir
