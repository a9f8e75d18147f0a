#pragma once

#include <optional>
#include <string>
#include <vector>

// What a project says about its checks and scorecards, as plain values. Names are compared exactly.

namespace weir {

struct CheckDefinition {
  std::string name;
  std::string table;
  /// The rule that it binds; empty for a rule in place, which goes by the check's name.
  std::string rule;
  /// All that decides a verdict, for people to read: the rule's text, mappings, filter and groups. History marks
  /// where it changes.
  std::string text;
  /// May be empty.
  std::string dimension;
  /// Of each failure.
  std::optional<double> cost;
  /// For people, and not stored. May be empty.
  std::string description;
  std::string owner;
};

/// A dimension, whose parts are rules; a rule, whose parts are checks; or a check, which has none.
struct ScorePart {
  std::string name;
  /// Not negative. Siblings count in proportion to theirs, so equal weights may be left as they are.
  double weight = 1;
  std::vector<ScorePart> parts;
};

/// Red is below `low`, and green from `high`.
struct Thresholds {
  double low = 5;
  double high = 8;
};

struct Scorecard {
  std::string name;
  Thresholds thresholds;
  std::vector<ScorePart> dimensions;
};

struct Definitions {
  /// Every check of the project, whether or not it is run.
  std::vector<CheckDefinition> checks;
  std::vector<Scorecard> scorecards;

  /// `scorecards`; or if there are none, one named "Overall" of all checks by dimension, with equal weights.
  [[nodiscard]] std::vector<Scorecard> scorecards_or_default() const;
};

}  // namespace weir
