#pragma once

#include <memory>
#include <vector>

#include "eval/fault.hpp"
#include "eval/plan.hpp"

namespace weir {

/// Evaluates a Plan batch by batch, for one thread. A node is computed when first asked for, for all rows at once;
/// where its column is a dictionary, once per entry.
class Evaluator {
 public:
  /// The most rows in a batch, and the largest dictionary that is evaluated entry by entry.
  static constexpr std::size_t kMostValues = std::size_t{1} << 16;

  explicit Evaluator(const Plan& plan) : plan_(&plan), states_(plan.size()) {}

  /// Ends the views of the batch before.
  void load(const Batch& batch);
  [[nodiscard]] const Batch& batch() const { return *batch_; }

  /// The node's value on each row of the batch.
  Cells evaluate(Plan::NodeId id);

  /// Where to write the values of a kAcrossRows node for this batch, before anything asks for them. They must be
  /// booleans, NULL, or the fault of an argument; write only their tags.
  Tag* supply(Plan::NodeId id);

  /// Why a node's value on a row of the batch is a fault.
  [[nodiscard]] Fault trace(Plan::NodeId id, std::size_t row);

 private:
  /// A node's values over rows, or over dictionary entries.
  struct Values {
    Cells cells;
    /// Which batch or dictionary they are of.
    std::uint64_t stamp = 0;
    CellBuffer buffer;
    std::vector<Tag> tags;

    Cells reserve(std::size_t count, bool only_tags);
  };

  struct State {
    Values rows;
    Values entries;
    Arena entry_text;
    std::unique_ptr<Kernel> kernel;
    std::vector<Operand> operands;
  };

  Cells evaluate_entries(Plan::NodeId id, const Column& column);
  Cells gather(Plan::NodeId id, Cells entries, const std::uint32_t* codes);
  /// Runs a call over rows, or with `dictionary` over its entries.
  Cells run(Plan::NodeId id, const Column* dictionary);
  Operand constant(Plan::NodeId id);
  Kernel& kernel(Plan::NodeId id);

  const Plan* plan_;
  std::vector<State> states_;
  const Batch* batch_ = nullptr;
  std::uint64_t stamp_ = 0;
  Arena row_text_;
};

}  // namespace weir
