#pragma once

#include <string>
#include <vector>

#include "eval/losses.hpp"
#include "table/output.hpp"
#include "table/source.hpp"

namespace weir {

/// What a run that makes rows has to say besides them.
struct RunReport {
  struct Fired {
    std::string rule;
    std::uint64_t rows = 0;
  };

  /// Set for a step of a longer job.
  std::string title;
  std::vector<TableSummary> tables;
  std::vector<Written> outputs;
  std::vector<Loss> losses;
  std::vector<Diagnostic> warnings;
  std::vector<std::string> notes;
  /// For a tracked rule set: every rule, in order. One of an included set is SET.RULE.
  std::vector<Fired> fired;
};

}  // namespace weir
