#pragma once

#include <string>
#include <utility>
#include <vector>

#include "project/project.hpp"
#include "store/flow_runs.hpp"

namespace weir {

struct FlowRun {
  /// Names and values that replace those of the flow's `vars`.
  std::vector<std::pair<std::string, std::string>> settings;
  /// Only report what would be done: open no table, and record nothing.
  bool is_dry = false;
  /// Gets the flow's log, and what its programs print.
  Session session;
};

/// Runs one of `project.flows`, and records the run. A step that fails is in the report; an unknown name or a bad
/// setting is an Error.
[[nodiscard]] FlowReport run_flow(const Project& project, const std::string& name, const FlowRun& run,
                                  const Resources& resources);

}  // namespace weir
