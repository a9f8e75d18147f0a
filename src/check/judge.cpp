#include "check/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace weir {
namespace {

std::uint64_t count_tag(const Tag* tags, std::size_t count, Tag wanted) {
  // Narrow counters let the compiler count many bytes at a time.
  constexpr std::size_t kRun = 128;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < count; start += kRun) {
    std::uint8_t found = 0;
    for (const Tag tag : std::span(tags + start, std::min(kRun, count - start)))
      found = static_cast<std::uint8_t>(found + (tag == wanted ? 1 : 0));
    total += found;
  }
  return total;
}

Tag bad_verdict(const CheckSpec& spec) { return spec.sense == Sense::kFailWhen ? Tag::kTrue : Tag::kFalse; }

}  // namespace

std::optional<Tally> tally_verdicts(const CheckSpec& spec, const Tag* tags, std::size_t count) {
  Tally found{.passed = count_tag(tags, count, Tag::kTrue), .failed = count_tag(tags, count, Tag::kFalse)};
  if (spec.sense == Sense::kFailWhen) std::swap(found.passed, found.failed);
  std::uint64_t rest = count - found.judged();
  for (const auto& [tag, total] : {std::pair(Tag::kNull, &found.unknown),
                                   {kFiltered, &found.filtered},
                                   {Tag::kUnreadable, &found.unreadable}}) {
    if (rest > 0) rest -= * total = count_tag(tags, count, tag);
  }
  if (rest > 0) return std::nullopt;
  found.failed += found.unreadable;
  if (spec.on_missing != OnMissing::kUnknown)
    (spec.on_missing == OnMissing::kFail ? found.failed : found.passed) += std::exchange(found.unknown, 0);
  return found;
}

void list_failing(const CheckSpec& spec, const Tag* verdicts, std::size_t count,
                  std::vector<std::uint32_t>& rows) {
  rows.clear();
  const auto add_all = [&](Tag wanted) {
    const std::size_t earlier = rows.size();
    const std::string_view bytes(reinterpret_cast<const char*>(verdicts), count);
    for (std::size_t row = bytes.find(static_cast<char>(wanted)); row != std::string_view::npos;
         row = bytes.find(static_cast<char>(wanted), row + 1)) {
      rows.push_back(static_cast<std::uint32_t>(row));
    }
    std::ranges::inplace_merge(rows, rows.begin() + static_cast<std::ptrdiff_t>(earlier));
  };
  add_all(bad_verdict(spec));
  add_all(Tag::kUnreadable);
  if (spec.on_missing == OnMissing::kFail) add_all(Tag::kNull);
}

void CheckState::merge(const CheckState& other) {
  tally.merge(other.tally);
  merge_examples(examples, other.examples);
  values.insert(values.end(), other.values.begin(), other.values.end());
  failing_groups.insert(failing_groups.end(), other.failing_groups.begin(), other.failing_groups.end());
  if (other.error_row < error_row) {
    error = other.error;
    error_row = other.error_row;
  }
}

Judge::Judge(const CompiledChecks& compiled, Session& session)
    : compiled_(&compiled), evaluator_(compiled.plan), interpreted_(compiled.predicates.size()) {
  for (std::size_t i = 0; i < interpreted_.size(); ++i) {
    if (const Bytecode* const code = compiled.predicates[i].bytecode.get();
        code != nullptr && !code->program->is_metric()) {
      interpreted_[i].interpreter = std::make_unique<Interpreter>(
          *code, Host{.session = &session, .table = compiled.table}, Interpreter::OnUnreadable::kStop);
    }
  }
}

void Judge::load(const Batch& batch) {
  evaluator_.load(batch);
  ++stamp_;
}

const Tag* Judge::evaluate(std::size_t predicate, const Tag* filter) {
  Interpreted& run = interpreted_[predicate];
  if (!run.interpreter) return evaluator_.evaluate(compiled_->predicates[predicate].node).tags;
  if (std::exchange(run.stamp, stamp_) == stamp_) return run.verdicts.data();
  const Batch& batch = evaluator_.batch();
  run.verdicts.assign(batch.size, Tag::kNull);
  run.faults.clear();
  run.interpreter->load_batch(evaluator_);
  for (std::size_t row = 0; row < batch.size; ++row) {
    if (filter != nullptr && filter[row] != Tag::kTrue) continue;
    run.interpreter->load_row(row, batch.first_row + row + 1);
    run.interpreter->clear_row_variables();
    const Value verdict = run.interpreter->run(Section::kMain);
    run.verdicts[row] = verdict.tag;
    if (is_fault(verdict.tag)) run.faults.emplace(row, run.interpreter->fault(verdict));
    if (verdict.tag == Tag::kError) break;
  }
  return run.verdicts.data();
}

const Tag* Judge::evaluate_rule(const CompiledCheck& check, const Tag* filter) {
  if (!check.spoilt) return evaluate(check.rule, filter);
  spoilt_.assign(evaluator_.batch().size, check.spoilt->value.tag);
  return spoilt_.data();
}

const Tag* Judge::verdicts(const CompiledCheck& check) {
  if (!check.filter) return evaluate_rule(check, nullptr);
  const Tag* const filter = evaluate(*check.filter);
  const Tag* const rule = evaluate_rule(check, filter);
  const std::size_t count = evaluator_.batch().size;
  filtered_.resize(count);
  Tag* const out = filtered_.data();
  for (std::size_t row = 0; row < count; ++row) {
    const Tag otherwise = is_fault(filter[row]) ? filter[row] : kFiltered;
    const Tag own = rule[row];
    out[row] = filter[row] == Tag::kTrue ? own : otherwise;
  }
  return out;
}

void Judge::judge(const CompiledCheck& check, CheckState& state, std::vector<std::uint32_t>* failed_rows) {
  if (failed_rows != nullptr) failed_rows->clear();
  if (state.error) return;
  const CheckSpec& spec = *check.spec;
  const std::size_t count = evaluator_.batch().size;
  const Tag* const tags = verdicts(check);
  const std::optional<Tally> found = tally_verdicts(spec, tags, count);
  if (!found)
    return note_error(check, state, static_cast<std::size_t>(std::find(tags, tags + count, Tag::kError) - tags));
  state.tally.merge(*found);

  const bool wants_examples = state.examples.size() < kMostExamples;
  if (found->failed == 0 || (failed_rows == nullptr && !wants_examples)) return;
  list_failing(spec, tags, count, failing_);
  if (wants_examples) add_examples(check, state, tags);
  if (failed_rows != nullptr) failed_rows->swap(failing_);
}

void Judge::add_examples(const CompiledCheck& check, CheckState& state, const Tag* verdicts) {
  for (const std::uint32_t row : failing_) {
    if (state.examples.size() == kMostExamples) return;
    // The index gives better examples of repeats: one for each value, with its count.
    if (check.is_only_unique && is_boolean(verdicts[row])) continue;
    state.examples.push_back({.row = evaluator_.batch().first_row + row + 1,
                              .key = cells(compiled_->key, row),
                              .values = values(check, row),
                              .reason = verdicts[row] == Tag::kUnreadable ? reason(check, row) : ""});
  }
}

Fault Judge::fault_of(std::size_t predicate, std::size_t row) {
  const Interpreted& run = interpreted_[predicate];
  return run.interpreter ? run.faults.at(row) : evaluator_.trace(compiled_->predicates[predicate].node, row);
}

std::optional<Fault> Judge::fault(const CompiledCheck& check, std::size_t row) {
  if (check.filter && is_fault(evaluate(*check.filter)[row])) return fault_of(*check.filter, row);
  if (check.spoilt) return check.spoilt->fault;
  return is_fault(evaluate(check.rule)[row]) ? std::optional(fault_of(check.rule, row)) : std::nullopt;
}

void Judge::note_error(const CompiledCheck& check, CheckState& state, std::size_t row) {
  const Fault cause = fault(check, row).value_or(Fault{});
  state.error_row = evaluator_.batch().first_row + row + 1;
  state.error = Diagnostic::at(
      cause.span,
      check.spoilt ? cause.message : fmt::format("row {}: {}", with_commas(state.error_row), cause.message));
}

std::string Judge::reason(const CompiledCheck& check, std::size_t row) {
  if (const auto cause = fault(check, row)) return cause->message;
  if (evaluate(check.rule)[row] == Tag::kNull) return "a missing value leaves the rule undecided";
  if (check.is_only_unique)
    return compiled_->plan[compiled_->tests[check.tests[0]].node].expr->function->info.name == "unique"
               ? "another row has the same value"
               : "another row gives it another value";
  return check.spec->sense == Sense::kFailWhen ? "the condition for failing is true"
                                               : "the expected condition is false";
}

std::vector<NamedValue> Judge::cells(const std::vector<std::size_t>& columns, std::size_t row) const {
  std::vector<NamedValue> shown;
  for (const std::size_t column : columns) {
    const Field& field = compiled_->table->field(column);
    shown.push_back(NamedValue::of(std::string(trim(field.name)), evaluator_.batch().columns[column][row], field));
  }
  return shown;
}

std::vector<NamedValue> Judge::values(const CompiledCheck& check, std::size_t row) {
  const bool filter_is_at_fault = check.filter && is_fault(evaluate(*check.filter)[row]);
  if (filter_is_at_fault) return cells(compiled_->predicates[*check.filter].program->columns, row);
  std::vector<NamedValue> shown = cells(check.columns, row);
  shown.insert(shown.end(), check.measured.begin(), check.measured.end());
  return shown;
}

}  // namespace weir
