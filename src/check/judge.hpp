#pragma once

#include <memory>
#include <vector>

#include "check/compiled_checks.hpp"
#include "eval/interpreter.hpp"

namespace weir {

/// Stands among verdicts for a row or group that the filter left out.
inline constexpr Tag kFiltered = Tag::kObject;

/// Nothing if a verdict is kError.
[[nodiscard]] std::optional<Tally> tally_verdicts(const CheckSpec& spec, const Tag* tags, std::size_t count);
/// Replaces `rows` with the positions of the verdicts that fail.
void list_failing(const CheckSpec& spec, const Tag* verdicts, std::size_t count, std::vector<std::uint32_t>& rows);

struct FailingGroup {
  std::string key;
  /// Empty unless violations are explained.
  std::string reason;
};

/// What one check has found. merge() is associative and commutative.
struct CheckState {
  Tally tally;
  std::vector<FailedRow> examples;
  /// The error on the earliest row, after which the counts mean nothing.
  std::optional<Diagnostic> error;
  std::uint64_t error_row = UINT64_MAX;
  /// For a set rule.
  std::vector<NamedValue> values;
  /// For a group rule, if its rows are to be listed.
  std::vector<FailingGroup> failing_groups;

  void merge(const CheckState& other);
};

/// Gives verdicts on batches, for one thread.
class Judge {
 public:
  Judge(const CompiledChecks& compiled, Session& session);

  void load(const Batch& batch);
  [[nodiscard]] Evaluator& evaluator() { return evaluator_; }

  /// A predicate's value for each row. With `filter`, only the rows for which that is true need have one.
  const Tag* evaluate(std::size_t predicate, const Tag* filter = nullptr);

  /// Why a predicate's value for a row is a fault.
  [[nodiscard]] Fault fault_of(std::size_t predicate, std::size_t row);

  /// Counts the batch into `state`. If `failed_rows` is given, replaces it with the positions of the rows that
  /// fail.
  void judge(const CompiledCheck& check, CheckState& state, std::vector<std::uint32_t>* failed_rows);

  /// Why a row of the batch fails a row rule that has judged it.
  [[nodiscard]] std::string reason(const CompiledCheck& check, std::size_t row);
  /// The cells that decided a row's verdict.
  [[nodiscard]] std::vector<NamedValue> values(const CompiledCheck& check, std::size_t row);

 private:
  /// A predicate that is not an expression.
  struct Interpreted {
    std::unique_ptr<Interpreter> interpreter;
    std::vector<Tag> verdicts;
    /// Running it again would repeat its effects, so its faults are kept, by row.
    std::map<std::size_t, Fault> faults;
    std::uint64_t stamp = 0;
  };

  const Tag* evaluate_rule(const CompiledCheck& check, const Tag* filter);
  const Tag* verdicts(const CompiledCheck& check);
  /// The fault that is a row's verdict, if it is one.
  [[nodiscard]] std::optional<Fault> fault(const CompiledCheck& check, std::size_t row);
  void note_error(const CompiledCheck& check, CheckState& state, std::size_t row);
  void add_examples(const CompiledCheck& check, CheckState& state, const Tag* verdicts);
  [[nodiscard]] std::vector<NamedValue> cells(const std::vector<std::size_t>& columns, std::size_t row) const;

  const CompiledChecks* compiled_;
  Evaluator evaluator_;
  std::vector<Interpreted> interpreted_;
  std::uint64_t stamp_ = 0;
  std::vector<Tag> filtered_;
  std::vector<Tag> spoilt_;
  std::vector<std::uint32_t> failing_;
};

}  // namespace weir
