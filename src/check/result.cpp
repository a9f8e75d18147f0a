#include "check/result.hpp"

#include <algorithm>
#include <array>

namespace weir {

std::string_view status_name(Status status) {
  return std::array<std::string_view, 5>{"passed", "warned", "empty", "failed", "error"}.at(
      static_cast<std::size_t>(status));
}

void Tally::merge(const Tally& other) {
  passed += other.passed;
  failed += other.failed;
  unknown += other.unknown;
  filtered += other.filtered;
  unreadable += other.unreadable;
}

std::optional<double> Tally::score() const {
  if (judged() == 0) return std::nullopt;
  return 10 * static_cast<double>(passed) / static_cast<double>(judged());
}

void merge_examples(std::vector<FailedRow>& into, const std::vector<FailedRow>& more) {
  into.insert(into.end(), more.begin(), more.end());
  std::ranges::stable_sort(into, {}, &FailedRow::row);
  into.resize(std::min(into.size(), kMostExamples));
}

Status CheckReport::status() const {
  Status worst = Status::kPassed;
  for (const TableSummary& table : tables) {
    if (table.read.malformed > 0) worst = Status::kFailed;
  }
  for (const CheckResult& check : checks) {
    const bool is_empty = check.status == Status::kEmpty;
    worst = std::max(worst, is_empty ? (check.holds ? Status::kPassed : Status::kFailed) : check.status);
  }
  return worst;
}

}  // namespace weir
