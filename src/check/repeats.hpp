#pragma once

#include <atomic>
#include <vector>

#include "check/compiled_checks.hpp"
#include "eval/evaluator.hpp"
#include "table/partitions.hpp"

namespace weir {

/// What the first pass found for one UniqueTest.
class RepeatedRows {
 public:
  /// Indexes the keys of a table of `rows` rows. Only with `marks_rows` can contains() be asked.
  RepeatedRows(const Expr& call, const Partitions& keys, const ChunkStore& store, std::uint64_t rows,
               bool marks_rows, const Resources& resources);

  [[nodiscard]] bool contains(std::uint64_t row) const {
    return row / 64 < marks_.size() && ((marks_[row / 64].load(std::memory_order_relaxed) >> (row % 64)) & 1) != 0;
  }
  [[nodiscard]] const Repeats& counts() const { return counts_; }
  /// The repeated values that come first.
  [[nodiscard]] const std::vector<FailedRow>& examples() const { return examples_; }

 private:
  class Indexer;

  std::vector<std::atomic<std::uint64_t>> marks_;
  Repeats counts_;
  std::vector<FailedRow> examples_;
};

/// One thread's part in a UniqueTest.
class UniqueKeys {
 public:
  UniqueKeys(const Plan& plan, const UniqueTest& test) : node_(test.node), call_(&plan[test.node]) {}

  /// Gives the evaluator the test's value for each row of its batch: as `repeated` says or, before that is known,
  /// true.
  void supply(Evaluator& evaluator, const RepeatedRows* repeated);
  /// After supply(): writes the keys of the rows that have one, and for which `filter`, if given, is true.
  void gather(Evaluator& evaluator, const Tag* filter, Partitions::Writer& keys);

 private:
  Plan::NodeId node_;
  const Plan::Node* call_;
  std::vector<Cells> parts_;
  Bytes key_;
};

}  // namespace weir
