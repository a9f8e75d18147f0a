#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "check/result.hpp"

// What past runs found. Times are dates, in UTC.

namespace weir {

/// How one run of a check ended.
struct Outcome {
  std::int64_t at = 0;
  Status status = Status::kPassed;
  /// Whether the status let the run succeed.
  bool holds = true;
  Tally tally;
  /// For kError.
  std::string error;

  [[nodiscard]] std::optional<double> score() const {
    return status == Status::kError ? std::nullopt : tally.score();
  }
};

/// The failing rows that are kept of one run of a check.
struct KeptRows {
  /// A Parquet file, shared by the checks of the table.
  std::string path;
  std::uint64_t count = 0;
  /// Whether more rows failed.
  bool is_capped = false;
};

struct PastRun {
  std::int64_t run = 0;
  Outcome outcome;
  CheckScope scope = CheckScope::kRows;
  std::vector<NamedValue> values;
  /// These four are as the check's definition had them then.
  std::string table;
  std::string text;
  std::string dimension;
  std::optional<double> cost_per_failure;
  /// Whether `table` or `text` differs from the run before.
  bool has_new_rule = false;
  /// Nothing if the table could not be read.
  std::optional<std::uint64_t> table_rows;
  std::uint64_t malformed = 0;
  /// Nothing if no row failed, or if they were not kept or have expired.
  std::optional<KeptRows> kept_rows;
};

struct CheckHistory {
  std::string name;
  /// As the project has them now. May be empty.
  std::string description;
  std::string owner;
  /// Oldest first.
  std::vector<PastRun> runs;
  bool has_earlier_runs = false;
};

/// The last few runs of every check.
struct HistoryOverview {
  std::vector<CheckHistory> checks;
};

}  // namespace weir
