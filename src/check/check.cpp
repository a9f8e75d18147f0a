#include "check/check.hpp"

#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "check/group_verdicts.hpp"
#include "check/repeats.hpp"
#include "check/row_outputs.hpp"
#include "table/parallel_scan.hpp"

namespace weir {
namespace {

/// The groups that fail one check, and the reason for each by its number.
struct FailingGroups {
  KeyIndex keys;
  std::vector<std::string> reasons;
};

/// What one scan of the table does.
struct Pass {
  const CompiledChecks* compiled = nullptr;
  Session* session = nullptr;
  /// The checks to judge rows by; or, for a group rule, to list the rows of its failing groups for.
  std::vector<std::size_t> checks;
  /// In the first pass: where the keys of tests and groups go.
  ChunkStore* store = nullptr;
  /// In a second: what the first found.
  const std::deque<RepeatedRows>* repeated = nullptr;
  const std::vector<FailingGroups>* failing_groups = nullptr;
  const CheckOutputs* outputs = nullptr;
};

class CheckWorker {
 public:
  explicit CheckWorker(const Pass& pass)
      : states(pass.compiled->checks.size()), pass_(&pass), judge_(*pass.compiled, *pass.session) {
    const CompiledChecks& compiled = *pass.compiled;
    for (const UniqueTest& test : compiled.tests) tests_.emplace_back(compiled.plan, test);
    if (pass.outputs != nullptr) writer_.emplace(compiled, *pass.outputs);
    if (pass.store == nullptr) return;
    while (keys.size() < tests_.size()) keys.emplace_back(*pass.store);
    for (const Grouping& grouping : compiled.groupings)
      groups.emplace_back(grouping, *compiled.table, *pass.store);
    for (std::size_t check = 0; check < states.size(); ++check) {
      if (compiled.checks[check].is_metric())
        metrics.try_emplace(check, compiled, compiled.checks[check], *pass.session);
    }
  }

  void consume(const Batch& batch, Outbox& outbox) {
    const CompiledChecks& compiled = *pass_->compiled;
    judge_.load(batch);
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      tests_[test].supply(judge_.evaluator(), pass_->repeated != nullptr ? &(*pass_->repeated)[test] : nullptr);
      if (!keys.empty()) tests_[test].gather(judge_.evaluator(), passing(compiled.tests[test].filter), keys[test]);
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const std::optional<std::size_t> filter = compiled.groupings[i].filter;
      groups[i].consume(judge_.evaluator(), passing(filter),
                        [&](std::size_t row) { return judge_.fault_of(filter.value_or(0), row); });
    }
    for (auto& [check, metric] : metrics) metric.consume(judge_);
    for (const std::size_t check : pass_->checks) {
      if (compiled.checks[check].scope == CheckScope::kRows) {
        judge_.judge(compiled.checks[check], states[check],
                     writer_ && writer_->wants(check) ? &failed_rows_ : nullptr);
      } else {
        list_rows_of_failing_groups(check, batch);
      }
      if (writer_ && writer_->wants(check)) writer_->note_failures(check, failed_rows_);
    }
    if (writer_) writer_->write(judge_, outbox);
  }

  std::vector<CheckState> states;
  std::vector<Partitions::Writer> keys;
  std::deque<GroupWorker> groups;
  std::map<std::size_t, Metric> metrics;

 private:
  const Tag* passing(std::optional<std::size_t> filter) { return filter ? judge_.evaluate(*filter) : nullptr; }

  void list_rows_of_failing_groups(std::size_t index, const Batch& batch) {
    const CompiledCheck& check = pass_->compiled->checks[index];
    const FailingGroups& failing = (*pass_->failing_groups)[index];
    failed_rows_.clear();
    if (failing.keys.size() == 0 || !writer_ || !writer_->wants(index)) return;
    KeyReader reader(*pass_->compiled->table, check.group_key);
    const Tag* const filter = passing(check.filter);
    for (std::uint32_t row = 0; row < batch.size; ++row) {
      const std::string_view key = reader.key(batch, row);
      if (filter != nullptr && filter[row] != Tag::kTrue && !is_fault(filter[row])) continue;
      const auto group = failing.keys.find(key, static_cast<std::uint32_t>(hash_key(key)));
      if (!group) continue;
      failed_rows_.push_back(row);
      if (pass_->outputs->explain) writer_->note_reason(index, row, failing.reasons[*group]);
    }
  }

  const Pass* pass_;
  Judge judge_;
  std::vector<UniqueKeys> tests_;
  std::optional<RowWriter> writer_;
  std::vector<std::uint32_t> failed_rows_;
};

using Workers = std::vector<std::unique_ptr<CheckWorker>>;

CheckResult conclude(const CompiledCheck& check, CheckState state) {
  const CheckSpec& spec = *check.spec;
  if (check.mistake || state.error)
    return {.name = spec.name,
            .status = Status::kError,
            .holds = false,
            .error = check.mistake ? check.mistake : state.error};
  const Tally& tally = state.tally;
  CheckResult result{.name = spec.name,
                     .tally = tally,
                     .scope = check.scope,
                     .values = std::move(state.values),
                     .examples = std::move(state.examples)};
  if (tally.judged() == 0) {
    result.status = Status::kEmpty;
    result.lacks_history = check.summary && check.summary->lacks_history;
    result.holds = spec.allow_empty || (tally.filtered > 0 && tally.unknown == 0) || result.lacks_history;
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
        compiled_(table, request, resources),
        resources_(std::move(resources)),
        session_(request.session),
        outputs_(open_row_outputs(compiled_, request.outputs)),
        states_(compiled_.checks.size()) {
    if (compiled_.needs_one_thread) resources_.threads = 1;
  }

  CheckReport run() && {
    std::vector<std::size_t> early;
    std::vector<std::size_t> late;
    divide_checks(early, late);
    const CheckOutputs* const outputs = outputs_.any_wanted() ? &request_->outputs : nullptr;
    if (!late.empty()) compiled_.hold_rows(wanted_by(runnable_, outputs), resources_);
    first_pass(early, late.empty() ? outputs : nullptr, !late.empty());
    if (!late.empty())
      scan({.checks = late, .repeated = &repeated_, .failing_groups = &failing_groups_, .outputs = outputs}, late);

    CheckReport report{.tables = {{compiled_.table->name(), read_}}};
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const CompiledCheck& check = compiled_.checks[index];
      if (check.is_only_unique) merge_examples(states_[index].examples, repeated_[check.tests[0]].examples());
      CheckResult& result = report.checks.emplace_back(conclude(check, std::move(states_[index])));
      if (check.tests.size() == 1 && !result.error) result.repeats = repeated_[check.tests[0]].counts();
      for (const std::size_t column : check.columns)
        result.columns.emplace_back(trim(compiled_.table->column_names()[column]));
    }
    if (report.status() != Status::kError || request_->isolates_mistakes) report.outputs = outputs_.publish();
    return report;
  }

 private:
  /// A row's verdict needs a second pass if it depends on rows to come, unless only counts are wanted. Outputs
  /// list all verdicts on a row together, so with them every check then waits for that pass.
  void divide_checks(std::vector<std::size_t>& early, std::vector<std::size_t>& late) {
    const bool has_groups = std::ranges::contains(compiled_.checks, CheckScope::kGroups, &CompiledCheck::scope);
    const bool all_wait = outputs_.any_wanted() && (has_groups || !compiled_.tests.empty());
    for (std::size_t index = 0; index < compiled_.checks.size(); ++index) {
      const CompiledCheck& check = compiled_.checks[index];
      if (check.mistake) continue;
      runnable_.push_back(index);
      if (check.scope == CheckScope::kRows)
        (all_wait || (!check.tests.empty() && !check.is_only_unique) ? late : early).push_back(index);
      if (check.scope == CheckScope::kGroups && all_wait) late.push_back(index);
    }
  }

  [[nodiscard]] ScanRequest wanted_by(const std::vector<std::size_t>& checks, const CheckOutputs* outputs) const {
    const bool writes_whole_rows =
        outputs != nullptr && (outputs->failed_rows || outputs->passed_rows || outputs->samples);
    return {.columns = writes_whole_rows ? compiled_.table->all_columns() : compiled_.columns_for(checks),
            .stop_at_malformed = request_->stops_at_malformed};
  }

  /// `reading` are the checks whose columns are needed.
  Workers scan(Pass pass, const std::vector<std::size_t>& reading) {
    pass.compiled = &compiled_;
    pass.session = &session_;
    const std::span<Sink* const> sinks =
        pass.outputs != nullptr ? std::span(outputs_.sinks()) : std::span<Sink* const>();
    auto scanned =
        scan_with<CheckWorker>(compiled_.rows(), wanted_by(reading, pass.outputs), resources_, sinks, pass);
    // Set rules judge a table without rows too.
    if (scanned.workers.empty()) scanned.workers.push_back(std::make_unique<CheckWorker>(pass));
    read_ = std::move(scanned.summary);
    for (const auto& worker : scanned.workers) {
      for (const std::size_t check : pass.checks) states_[check].merge(worker->states[check]);
    }
    return std::move(scanned.workers);
  }

  void first_pass(const std::vector<std::size_t>& early, const CheckOutputs* outputs, bool has_second) {
    std::vector<std::size_t> reading = early;
    std::ranges::copy_if(runnable_, std::back_inserter(reading),
                         [this](std::size_t check) { return compiled_.checks[check].scope != CheckScope::kRows; });
    ChunkStore store(resources_.memory_for_rows());
    const Workers workers = scan({.checks = early, .store = &store, .outputs = outputs}, reading);
    find_repeats(workers, store, early, has_second);
    conclude_groups(workers, store);
  }

  void find_repeats(const Workers& workers, const ChunkStore& store, const std::vector<std::size_t>& early,
                    bool marks_rows) {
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

  void conclude_groups(const Workers& workers, const ChunkStore& store) {
    const Listing wanted = request_->outputs.explain ? Listing::kKeysAndReasons : Listing::kKeys;
    const Listing listing = outputs_.any_wanted() ? wanted : Listing::kNothing;
    std::vector<std::vector<CheckState>> by_thread(resources_.threads, std::vector<CheckState>(states_.size()));
    for (std::size_t grouping = 0; grouping < compiled_.groupings.size(); ++grouping) {
      std::vector<GroupWorker*> shares;
      for (const auto& worker : workers) shares.push_back(&worker->groups[grouping]);
      finish_groups(compiled_.groupings[grouping], shares, store, resources_,
                    [&](std::size_t thread, GroupTable& table) {
                      for (const std::size_t index : runnable_) {
                        const CompiledCheck& check = compiled_.checks[index];
                        if (check.summary && check.grouping == grouping)
                          judge_groups(compiled_, check, table, listing, by_thread[thread][index]);
                      }
                    });
    }
    for (auto& [check, metric] : workers.front()->metrics) metric.finish(listing, states_[check]);
    failing_groups_.resize(states_.size());
    for (std::size_t check = 0; check < states_.size(); ++check) {
      for (const std::vector<CheckState>& found : by_thread) states_[check].merge(found[check]);
      for (auto& [key, reason] : std::exchange(states_[check].failing_groups, {})) {
        failing_groups_[check].keys.insert_copy(key, static_cast<std::uint32_t>(hash_key(key)));
        if (listing == Listing::kKeysAndReasons) failing_groups_[check].reasons.push_back(std::move(reason));
      }
    }
  }

  const CheckRequest* request_;
  CompiledChecks compiled_;
  Resources resources_;
  Session session_;
  Outputs outputs_;
  std::vector<std::size_t> runnable_;
  std::vector<CheckState> states_;
  std::deque<RepeatedRows> repeated_;
  std::vector<FailingGroups> failing_groups_;
  ReadSummary read_;
};

}  // namespace

CheckReport check_table(const Source& table, const CheckRequest& request, const Resources& resources) {
  return CheckRun(table, request, resources).run();
}

}  // namespace weir
