#include "check/measure.hpp"

#include "check/summary_rule.hpp"
#include "table/parallel_scan.hpp"

namespace weir {
namespace {

struct Measuring {
  const Source* table;
  Plan plan;
  Grouping grouping;
  std::optional<Plan::NodeId> filter;
};

struct MeasureWorker {
  MeasureWorker(const Measuring& shared, ChunkStore& store)
      : measuring(&shared), evaluator(shared.plan), groups(shared.grouping, *shared.table, store) {}

  void consume(const Batch& batch, Outbox& /*outbox*/) {
    evaluator.load(batch);
    const std::optional<Plan::NodeId> filter = measuring->filter;
    groups.consume(evaluator, filter ? evaluator.evaluate(*filter).tags : nullptr,
                   [&](std::size_t row) { return evaluator.trace(filter.value_or(0), row); });
  }

  const Measuring* measuring;
  Evaluator evaluator;
  GroupWorker groups;
};

}  // namespace

Measured measure(const Source& table, const Expr& value, const Expr* filter, const ScanRequest& scan,
                 const Resources& resources, Arena& arena) {
  Measuring measuring{&table};
  if (filter != nullptr) measuring.filter = measuring.plan.add(*filter);
  const SummaryRule rule(value, measuring.grouping, measuring.plan, std::nullopt, arena);
  ChunkStore store(resources.memory_for_rows());
  Scanned<MeasureWorker> scanned;
  if (!measuring.grouping.aggregates.empty())
    scanned = scan_with<MeasureWorker>(table, scan, resources, {}, measuring, store);
  std::vector<GroupWorker*> workers;
  for (const auto& worker : scanned.workers) workers.push_back(&worker->groups);

  Measured result;
  finish_groups(measuring.grouping, workers, store, resources, [&](std::size_t /*thread*/, GroupTable& whole) {
    SummaryEvaluator evaluator(rule, measuring.grouping);
    result.value = arena.keep(evaluator.evaluate(whole, 0, 1)[0]);
    if (is_fault(result.value.tag)) result.fault = evaluator.fault(0);
  });
  return result;
}

Value measure(const Source& table, Code code, const Library* library, const Resources& resources, Arena& arena) {
  Environment environment{.table = &table, .library = library, .resources = resources};
  Diagnostics diagnostics;
  const Program program = compile_value(std::move(code), environment, diagnostics);
  diagnostics.throw_if_any();
  const Expr* const value = program.as_expression();
  if (value == nullptr || !has_aggregates(*value) || find_bare_column(*value, {}) != nullptr)
    throw Error("this must be an aggregate, such as count() or sum(total)");
  const auto [result, fault] =
      measure(table, *value, nullptr, {.columns = program.columns, .stop_at_malformed = true}, resources, arena);
  if (is_fault(result.tag)) throw CodeError(fault.span, table.name() + ", " + fault.message);
  return result;
}

}  // namespace weir
