#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/grouping.hpp"
#include "table/named_value.hpp"

namespace weir {

[[nodiscard]] bool has_aggregates(const Expr& expr);
/// The first column outside any aggregate that is not one of `key`; null if there is none.
[[nodiscard]] const Expr* find_bare_column(const Expr& expr, const std::vector<std::size_t>& key);

/// An expression over the aggregates of a Grouping. It sees a batch with a row for each group, and a column for
/// each aggregate. Shared by all threads; the expression must outlive it.
struct SummaryRule {
  struct Shown {
    std::string text;
    Plan::NodeId node = 0;
  };

  /// Adds the aggregates that `rule` needs to `grouping`, and their arguments to `row_plan`. Text that it makes
  /// lives in `constants`. Throws CodeError.
  SummaryRule(const Expr& rule, Grouping& grouping, Plan& row_plan,
              const std::optional<std::vector<NamedValue>>& previous, Arena& constants);

  Plan plan;
  Plan::NodeId verdict = 0;
  /// The aggregates, by their text.
  std::vector<Shown> shown;
  /// The positions of those that it uses, in the Grouping.
  std::vector<std::size_t> aggregates;
  /// It asks for a previous value, and none was recorded.
  bool lacks_history = false;

 private:
  struct Context;
  Expr rewrite(const Expr& expr, Context& context);
  Expr replace_aggregate(const Expr& call, Context& context);
  Expr aggregate_column(const Grouping::Aggregate& aggregate, const Expr& call, Context& context);
  void show(std::string_view text, Expr value);

  std::deque<Expr> expressions_;
};

/// Evaluates a SummaryRule on groups, for one thread.
class SummaryEvaluator {
 public:
  SummaryEvaluator(const SummaryRule& rule, const Grouping& grouping)
      : rule_(&rule), evaluator_(rule.plan), buffers_(grouping.aggregates.size()) {
    batch_.columns.resize(buffers_.size());
  }

  /// The rule's value for up to 1,024 groups from `first`. Rows below are among these.
  Cells evaluate(GroupTable& table, std::uint32_t first, std::size_t count);
  [[nodiscard]] std::vector<NamedValue> values(std::size_t row);
  /// Why the value is a fault.
  [[nodiscard]] Fault fault(std::size_t row);

 private:
  const SummaryRule* rule_;
  Evaluator evaluator_;
  std::vector<CellBuffer> buffers_;
  Batch batch_;
  Arena text_;
  const GroupTable* table_ = nullptr;
};

}  // namespace weir
