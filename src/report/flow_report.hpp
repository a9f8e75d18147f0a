#pragma once

#include <string>
#include <vector>

#include "report/terminal.hpp"
#include "store/flow_runs.hpp"

namespace weir {

struct FlowHistory {
  std::string name;
  /// Oldest first.
  std::vector<FlowReport> runs;
};

[[nodiscard]] std::string render_terminal(const FlowReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const FlowReport& report);

/// A line for each run, then the steps of the last.
[[nodiscard]] std::string render_terminal(const FlowHistory& history, const Terminal& terminal);
[[nodiscard]] std::string render_json(const FlowHistory& history);

}  // namespace weir
