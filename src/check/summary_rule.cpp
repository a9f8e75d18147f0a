#include "check/summary_rule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "functions/convert.hpp"

namespace weir {

bool has_aggregates(const Expr& expr) {
  return expr.any([](const Expr& part) { return part.kind == Expr::Kind::kAggregate; });
}

const Expr* find_bare_column(const Expr& expr, const std::vector<std::size_t>& key) {
  if (expr.kind == Expr::Kind::kAggregate) return nullptr;
  if (expr.kind == Expr::Kind::kAcrossRows ||
      (expr.kind == Expr::Kind::kColumn && !std::ranges::contains(key, expr.index)))
    return &expr;
  for (const Expr& argument : expr.arguments) {
    if (const Expr* const found = find_bare_column(argument, key)) return found;
  }
  return nullptr;
}

struct SummaryRule::Context {
  Grouping* grouping;
  Plan* row_plan;
  const std::optional<std::vector<NamedValue>>* previous;
  Arena* constants;
};

SummaryRule::SummaryRule(const Expr& rule, Grouping& grouping, Plan& row_plan,
                         const std::optional<std::vector<NamedValue>>& previous, Arena& constants) {
  Context context{&grouping, &row_plan, &previous, &constants};
  verdict = plan.add(expressions_.emplace_back(rewrite(rule, context)));
}

Expr SummaryRule::rewrite(const Expr& expr, Context& context) {
  if (expr.kind == Expr::Kind::kColumn)
    return aggregate_column({"min", context.row_plan->add(expr)}, expr, context);
  if (expr.kind == Expr::Kind::kAggregate) {
    Expr value = replace_aggregate(expr, context);
    show(expr.span.text(), value);
    return value;
  }
  Expr copy = expr;
  for (std::size_t i = 0; i < copy.arguments.size(); ++i) copy.arguments[i] = rewrite(expr.arguments[i], context);
  return copy;
}

Expr SummaryRule::replace_aggregate(const Expr& call, Context& context) {
  const std::string_view function = call.function->info.name;
  Expr constant{.type = call.type, .span = call.span, .constant = call.constant};
  if (call.arguments.empty()) return function == "count" ? aggregate_column({function}, call, context) : constant;
  const Expr& argument = call.arguments[0];
  if (function != "previous") {
    if (!Plan::accepts(argument) ||
        argument.any([](const Expr& part) { return part.kind == Expr::Kind::kAcrossRows; })) {
      throw CodeError(argument.span,
                      fmt::format("`{}` can take only an expression of the row's own cells", function),
                      "for more, write the rule with `pre:`, `main:` and `post:` sections");
    }
    return aggregate_column({function, context.row_plan->add(argument),
                             function == "quantile" ? to_double(call.arguments[1].constant) : 0},
                            call, context);
  }
  if (!*context.previous)
    throw CodeError(call.span, "`previous` needs a history, which only a project keeps", "`weir init` starts one");
  if (!context.grouping->key.empty())
    throw CodeError(call.span, "`previous` is for a whole table, not for groups");
  show(argument.span.text(), rewrite(argument, context));
  const std::vector<NamedValue>& recorded = **context.previous;
  const auto found = std::ranges::find(recorded, argument.span.text(), &NamedValue::name);
  const Type type =
      is_numeric(call.type) || (call.type == Type::kAny && found != recorded.end() && !found->is_text)
          ? Type::kNumber
          : call.type;
  if (found != recorded.end() && found->text)
    constant.constant = context.constants->keep(convert(Value::text(*found->text), type, *context.constants));
  if (is_fault(constant.constant.tag)) constant.constant = {};
  lacks_history |= constant.constant.is_null();
  return constant;
}

Expr SummaryRule::aggregate_column(const Grouping::Aggregate& aggregate, const Expr& call, Context& context) {
  std::vector<Grouping::Aggregate>& all = context.grouping->aggregates;
  const auto position = static_cast<std::size_t>(std::ranges::find(all, aggregate) - all.begin());
  if (position == all.size()) all.push_back(aggregate);
  if (!std::ranges::contains(aggregates, position)) aggregates.push_back(position);
  return {
      .kind = Expr::Kind::kColumn, .type = call.type, .span = call.span, .index = position, .field = call.field};
}

void SummaryRule::show(std::string_view text, Expr value) {
  if (!std::ranges::contains(shown, text, &Shown::text))
    shown.push_back({std::string(text), plan.add(expressions_.emplace_back(std::move(value)))});
}

Cells SummaryEvaluator::evaluate(GroupTable& table, std::uint32_t first, std::size_t count) {
  table_ = &table;
  text_.clear();
  batch_.first_row = first;
  batch_.size = count;
  for (const std::size_t aggregate : rule_->aggregates) {
    const Cells cells = batch_.columns[aggregate].cells = buffers_[aggregate].reserve(count);
    for (std::uint32_t row = 0; row < count; ++row) cells.set(row, table.result(first + row, aggregate, text_));
  }
  evaluator_.load(batch_);
  return evaluator_.evaluate(rule_->verdict);
}

std::vector<NamedValue> SummaryEvaluator::values(std::size_t row) {
  std::vector<NamedValue> found;
  for (const SummaryRule::Shown& each : rule_->shown) {
    const Value value = evaluator_.evaluate(each.node)[row];
    found.push_back(NamedValue::of(each.text, is_fault(value.tag) ? Value{} : value, {}));
  }
  return found;
}

Fault SummaryEvaluator::fault(std::size_t row) {
  const Tag tag = evaluator_.evaluate(rule_->verdict).tags[row];
  for (const std::size_t aggregate : rule_->aggregates) {
    const GroupTable::Failure* const failure =
        table_->failure(static_cast<std::uint32_t>(batch_.first_row + row), aggregate);
    if (failure != nullptr && failure->tag == tag)
      return {failure->fault.span,
              fmt::format("row {}: {}", with_commas(failure->row + 1), failure->fault.message)};
  }
  return evaluator_.trace(rule_->verdict, row);
}

}  // namespace weir
