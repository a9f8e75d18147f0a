#include "check/check.hpp"

#include <algorithm>
#include <deque>

#include "check/repeats.hpp"
#include "check/row_outputs.hpp"
#include "table/parallel_scan.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

/// What one scan of the table does.
struct Pass {
  const CompiledChecks* compiled = nullptr;
  Session* session = nullptr;
  std::vector<std::size_t> checks;
  /// In the first of two passes: where the keys of the tests go.
  ChunkStore* keys = nullptr;
  /// In the second: what was found in them.
  const std::deque<RepeatedRows>* repeated = nullptr;
  const CheckOutputs* outputs = nullptr;
};

class CheckWorker {
 public:
  explicit CheckWorker(const Pass& pass)
      : states(pass.compiled->checks.size()), pass_(&pass), judge_(*pass.compiled, *pass.session) {
    const CompiledChecks& compiled = *pass.compiled;
    for (const UniqueTest& test : compiled.tests) {
      tests_.emplace_back(compiled.plan, test);
      if (pass.keys != nullptr) keys.emplace_back(*pass.keys);
    }
    if (pass.outputs != nullptr) writer_.emplace(compiled, *pass.outputs);
  }

  void consume(const Batch& batch, Outbox& outbox) {
    const CompiledChecks& compiled = *pass_->compiled;
    judge_.load(batch);
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      tests_[test].supply(judge_.evaluator(), pass_->repeated != nullptr ? &(*pass_->repeated)[test] : nullptr);
      if (pass_->keys == nullptr) continue;
      const std::optional<std::size_t> filter = compiled.tests[test].filter;
      tests_[test].gather(judge_.evaluator(), filter ? judge_.evaluate(*filter) : nullptr, keys[test]);
    }
    for (const std::size_t check : pass_->checks) {
      judge_.judge(compiled.checks[check], states[check], writer_ ? &failed_rows_ : nullptr);
      if (writer_) writer_->note_failures(check, failed_rows_);
    }
    if (writer_) writer_->write(judge_, outbox);
  }

  std::vector<CheckState> states;
  std::vector<Partitions::Writer> keys;

 private:
  const Pass* pass_;
  Judge judge_;
  std::vector<UniqueKeys> tests_;
  std::optional<RowWriter> writer_;
  std::vector<std::uint32_t> failed_rows_;
};

CheckResult conclude(const CheckSpec& spec, CheckState state) {
  CheckResult result{.name = spec.name};
  if (state.error)
    return {.name = spec.name, .status = Status::kError, .holds = false, .error = std::move(state.error)};
  const Tally& tally = result.tally = state.tally;
  result.examples = std::move(state.examples);
  if (tally.judged() == 0) {
    result.status = Status::kEmpty;
    result.holds = spec.allow_empty || (tally.filtered > 0 && tally.unknown == 0);
  } else if (!spec.allow.covers(tally.failed, tally.judged())) {
    result.status = Status::kFailed;
    result.holds = false;
  } else if (spec.warn && !spec.warn->covers(tally.failed, tally.judged())) {
    result.status = Status::kWarned;
  }
  return result;
}

class CheckRun {
 public:
  CheckRun(const Source& table, const CheckRequest& request, Resources resources)
      : request_(&request),
        compiled_(table, request),
        resources_(std::move(resources)),
        session_(request.session),
        outputs_(open_row_outputs(compiled_, request.outputs)),
        states_(compiled_.checks.size()) {
    if (compiled_.needs_one_thread) resources_.threads = 1;
  }

  CheckReport run() && {
    // Outputs list every check's verdict on a row together, so with them all checks wait for the last pass.
    std::vector<std::size_t> early;
    std::vector<std::size_t> late;
    for (std::size_t index = 0; index < compiled_.checks.size(); ++index) {
      const CompiledCheck& check = compiled_.checks[index];
      const bool can_be_early =
          !compiled_.tests.empty() && !outputs_.any_wanted() && (check.tests.empty() || check.is_only_unique);
      (can_be_early ? early : late).push_back(index);
    }
    if (!compiled_.tests.empty() && !late.empty() && !compiled_.table->is_repeatable()) {
      std::vector<std::size_t> all = early;
      all.insert(all.end(), late.begin(), late.end());
      snapshot_ = Spool::snapshot(*compiled_.table, wanted_by(all, &request_->outputs), resources_);
    }
    if (!compiled_.tests.empty()) find_repeats(early, !late.empty());
    if (!late.empty() || compiled_.tests.empty()) {
      scan({.checks = late,
            .repeated = &repeated_,
            .outputs = outputs_.any_wanted() ? &request_->outputs : nullptr});
    }

    CheckReport report{.tables = {{compiled_.table->name(), read_}}};
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const CompiledCheck& check = compiled_.checks[index];
      if (check.is_only_unique) merge_examples(states_[index].examples, repeated_[check.tests[0]].examples());
      CheckResult& result = report.checks.emplace_back(conclude(*check.spec, std::move(states_[index])));
      if (check.tests.size() == 1 && !result.error) result.repeats = repeated_[check.tests[0]].counts();
    }
    if (report.status() != Status::kError) report.outputs = outputs_.publish();
    return report;
  }

 private:
  [[nodiscard]] ScanRequest wanted_by(const std::vector<std::size_t>& checks, const CheckOutputs* outputs) const {
    const bool writes_whole_rows = outputs != nullptr && (outputs->failed_rows || outputs->passed_rows);
    return {.columns = writes_whole_rows ? compiled_.table->all_columns() : compiled_.columns_for(checks),
            .stop_at_malformed = request_->stops_at_malformed};
  }

  std::vector<std::unique_ptr<CheckWorker>> scan(Pass pass) {
    pass.compiled = &compiled_;
    pass.session = &session_;
    const ScanRequest wanted = wanted_by(pass.checks, pass.outputs);
    auto scanned = scan_with<CheckWorker>(
        snapshot_ ? *snapshot_ : *compiled_.table, wanted, resources_,
        pass.outputs != nullptr ? std::span(outputs_.sinks()) : std::span<Sink* const>(), pass);
    read_ = std::move(scanned.summary);
    for (const auto& worker : scanned.workers) {
      for (const std::size_t check : pass.checks) states_[check].merge(worker->states[check]);
    }
    return std::move(scanned.workers);
  }

  void find_repeats(const std::vector<std::size_t>& early, bool marks_rows) {
    ChunkStore store(resources_.memory_for_rows());
    const auto workers = scan({.checks = early, .keys = &store});
    for (std::size_t test = 0; test < compiled_.tests.size(); ++test) {
      Partitions keys;
      for (const auto& worker : workers) keys.absorb(worker->keys[test]);
      repeated_.emplace_back(*compiled_.plan[compiled_.tests[test].node].expr, keys, store, read_.rows, marks_rows,
                             resources_);
    }
    // So far these checks have passed every row that has a key.
    for (const std::size_t check : early) {
      if (!compiled_.checks[check].is_only_unique) continue;
      const std::uint64_t rows = repeated_[compiled_.checks[check].tests[0]].counts().rows;
      states_[check].tally.passed -= rows;
      states_[check].tally.failed += rows;
    }
  }

  const CheckRequest* request_;
  CompiledChecks compiled_;
  Resources resources_;
  Session session_;
  Outputs outputs_;
  /// Both passes must see the same rows in the same order.
  std::unique_ptr<Spool> snapshot_;
  std::vector<CheckState> states_;
  std::deque<RepeatedRows> repeated_;
  ReadSummary read_;
};

}  // namespace

CheckReport check_table(const Source& table, const CheckRequest& request, const Resources& resources) {
  return CheckRun(table, request, resources).run();
}

}  // namespace weir
