#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lang/diagnostic.hpp"
#include "table/named_value.hpp"

// Runs of flows, and their place in the history.

namespace weir {

struct StepReport {
  /// kNotRun follows a step that stopped the flow; kPlanned is for dry runs.
  enum class Status : std::uint8_t { kDone, kSkipped, kFailed, kNotRun, kPlanned };

  /// `outer.inner` for a step within a custom step.
  std::string id;
  std::string lane;
  std::string use;
  Status status = Status::kNotRun;
  /// Why it was skipped or failed, or what it would do. It holds no secrets.
  std::string note;
  std::int64_t micros = 0;
  /// Those that it made or wrote; for a step that only looks at a table, those that it read.
  std::optional<std::uint64_t> rows;

  // The history does not keep the rest.
  std::vector<NamedValue> results;
  /// Set if it failed because it could not run, and not because of the data.
  std::optional<Diagnostic> error;
};

struct FlowReport {
  /// kFailed: data failed a step. kError: a step could not run.
  enum class Status : std::uint8_t { kDone, kFailed, kError, kPlanned };

  std::string name;
  /// When it started, in UTC.
  std::int64_t at = 0;
  std::int64_t micros = 0;
  Status status = Status::kDone;
  std::vector<StepReport> steps;
  /// As they were at the end. The history does not keep them.
  std::vector<NamedValue> variables;
};

/// `folder` is the project's `.weir`, which is created if need be.
void record_flow_run(const std::filesystem::path& folder, const FlowReport& report);

/// The last `most_runs` runs of a flow, oldest first.
[[nodiscard]] std::vector<FlowReport> read_flow_runs(const std::filesystem::path& folder, const std::string& flow,
                                                     std::size_t most_runs);

}  // namespace weir
