#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lang/diagnostic.hpp"
#include "table/named_value.hpp"
#include "table/output.hpp"
#include "table/source.hpp"

namespace weir {

/// In rising order of gravity.
enum class Status : std::uint8_t { kPassed, kWarned, kEmpty, kFailed, kError };

[[nodiscard]] std::string_view status_name(Status status);

/// passed + failed + unknown + filtered is the number of rows. merge() is associative and commutative.
struct Tally {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t unknown = 0;
  std::uint64_t filtered = 0;
  /// Part of `failed`.
  std::uint64_t unreadable = 0;

  void merge(const Tally& other);
  [[nodiscard]] std::uint64_t judged() const { return passed + failed; }
  /// 0 to 10; nothing if no row was judged.
  [[nodiscard]] std::optional<double> score() const;
  bool operator==(const Tally&) const = default;
};

/// One of the first rows that failed, or one of the first values that are repeated.
struct FailedRow {
  /// Counting from 1. For a repeated value or a group, its first row; 0 for the whole table.
  std::uint64_t row = 0;
  std::vector<NamedValue> key;
  std::vector<NamedValue> values;
  /// Set where the values do not speak for themselves.
  std::string reason;

  bool operator==(const FailedRow&) const = default;
};

inline constexpr std::size_t kMostExamples = 3;

/// Keeps the first kMostExamples by row.
void merge_examples(std::vector<FailedRow>& into, const std::vector<FailedRow>& more);

/// What `unique` found.
struct Repeats {
  std::uint64_t values = 0;
  std::uint64_t rows = 0;

  /// They are values that `determines` found with several others, and not repeats.
  bool are_conflicts = false;

  /// The rows that would have to go.
  [[nodiscard]] std::uint64_t surplus() const { return rows - values; }
  bool operator==(const Repeats&) const = default;
};

/// What a check's tally counts.
enum class CheckScope : std::uint8_t { kRows, kGroups, kSet };

struct CheckResult {
  std::string name;
  Status status = Status::kPassed;
  /// Whether the status lets the run succeed.
  bool holds = true;
  Tally tally;
  CheckScope scope = CheckScope::kRows;
  /// For a set rule: its aggregates, by their text.
  std::vector<NamedValue> values;
  /// The columns that it reads.
  std::vector<std::string> columns;
  std::optional<Repeats> repeats;
  std::vector<FailedRow> examples;
  /// For kError.
  std::optional<Diagnostic> error;
  /// For kEmpty: it compares with the last run, and there was none.
  bool lacks_history = false;

  bool operator==(const CheckResult&) const = default;
};

struct CheckReport {
  std::vector<TableSummary> tables;
  std::vector<CheckResult> checks;
  std::vector<Written> outputs;

  /// kPassed, kWarned, kFailed or kError.
  [[nodiscard]] Status status() const;
};

}  // namespace weir
