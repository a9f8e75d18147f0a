#include "check/compiled_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "eval/row_state.hpp"
#include "lang/compile.hpp"

namespace weir {
namespace {

template <class Visit>
void for_each_across_rows(Expr& expr, const Visit& visit) {
  if (expr.kind == Expr::Kind::kAcrossRows) visit(expr);
  for (Expr& argument : expr.arguments) for_each_across_rows(argument, visit);
}

template <class Visit>
void for_each_across_rows(Program& program, const Visit& visit) {
  for (Routine& routine : program.routines) {
    for (Statement& statement : routine.statements) for_each_across_rows(statement.value, visit);
  }
}

class CheckCompiler {
 public:
  CheckCompiler(CompiledChecks& compiled, const CheckRequest& request)
      : out_(&compiled),
        environment_{
            .table = compiled.table, .library = &request.library, .has_blank_text = request.has_blank_text} {
    diagnostics_.attempt([&] { compiled.key = compiled.table->columns(request.key, "--key"); });
    for (const CheckSpec& spec : request.checks) diagnostics_.attempt([&] { add(spec); });
    for (const auto& [name, is_used] : mapped_) {
      if (!is_used && diagnostics_.count() == 0)
        diagnostics_.add({.message = fmt::format("--map: no rule uses the name `{}`", name),
                          .help = "write it as --map NAME_IN_RULE=COLUMN"});
    }
    diagnostics_.throw_if_any();
  }

 private:
  void add(const CheckSpec& spec) {
    environment_.mappings.clear();
    for (const NameBinding& binding : spec.mappings)
      environment_.mappings.push_back({binding.name, out_->table->column(binding.column, "--map")});
    const std::size_t mistakes = diagnostics_.count();
    Program* const filter =
        spec.where ? &out_->programs.emplace_back(compile_rule(*spec.where, false, environment_, diagnostics_))
                   : nullptr;
    Program& rule = out_->programs.emplace_back(
        compile_rule(spec.rule, spec.sense == Sense::kExpect, environment_, diagnostics_));
    for (const Mapping& mapping : environment_.mappings) mapped_[mapping.name] |= mapping.is_used;
    if (diagnostics_.count() > mistakes) return;

    CompiledCheck check{.spec = &spec};
    if (filter != nullptr) {
      for_each_across_rows(
          *filter, [](const Expr& call) { throw CodeError(call.span, "a filter cannot look at other rows"); });
      check.filter = add_predicate(*filter);
    }
    // The same call under another filter is another test, so it must be another node.
    for_each_across_rows(rule, [&](Expr& call) { call.index = check.filter ? *check.filter + 1 : 0; });
    check.rule = add_predicate(rule);
    for_each_across_rows(rule, [&](const Expr& call) { check.tests.push_back(add_test(call, check.filter)); });
    if (const Expr* holds = rule.as_expression(); holds != nullptr && !check.tests.empty()) {
      const bool is_negated = holds->kind == Expr::Kind::kCall && holds->function->info.name == "not";
      if (is_negated) holds = holds->arguments.data();
      check.is_only_unique =
          holds->kind == Expr::Kind::kAcrossRows && is_negated == (spec.sense == Sense::kFailWhen);
    }
    out_->checks.push_back(std::move(check));
  }

  std::size_t add_predicate(const Program& program) {
    Predicate predicate{.program = &program};
    if (const Expr* const expression = program.as_expression()) {
      predicate.node = out_->plan.add(*expression);
      const auto same = std::ranges::find_if(out_->predicates, [&](const Predicate& known) {
        return !known.bytecode && known.node == predicate.node && known.program->columns == program.columns;
      });
      if (same != out_->predicates.end()) return static_cast<std::size_t>(same - out_->predicates.begin());
    } else {
      predicate.bytecode = std::make_unique<const Bytecode>(program, program.columns, &out_->plan);
      out_->needs_one_thread |= carries_state(program);
    }
    out_->predicates.push_back(std::move(predicate));
    return out_->predicates.size() - 1;
  }

  std::size_t add_test(const Expr& call, std::optional<std::size_t> filter) {
    UniqueTest test{.node = out_->plan.add(call), .filter = filter};
    const auto same = std::ranges::find(out_->tests, test.node, &UniqueTest::node);
    if (same != out_->tests.end()) return static_cast<std::size_t>(same - out_->tests.begin());
    (void)call.any([&](const Expr& part) {
      if (part.kind == Expr::Kind::kColumn) test.columns.push_back(part.index);
      return false;
    });
    out_->tests.push_back(std::move(test));
    return out_->tests.size() - 1;
  }

  CompiledChecks* out_;
  Environment environment_;
  Diagnostics diagnostics_;
  std::map<std::string, bool> mapped_;
};

}  // namespace

CompiledChecks::CompiledChecks(const Source& source, const CheckRequest& request) : table(&source) {
  CheckCompiler(*this, request);
}

std::vector<std::size_t> CompiledChecks::columns_for(const std::vector<std::size_t>& chosen) const {
  std::set<std::size_t> columns;
  const auto add = [&](std::optional<std::size_t> predicate) {
    if (predicate)
      columns.insert(predicates[*predicate].program->columns.begin(),
                     predicates[*predicate].program->columns.end());
  };
  for (const std::size_t check : chosen) {
    add(checks[check].rule);
    add(checks[check].filter);
    columns.insert(key.begin(), key.end());
  }
  for (const UniqueTest& test : tests) {
    add(test.filter);
    columns.insert(test.columns.begin(), test.columns.end());
  }
  return {columns.begin(), columns.end()};
}

std::vector<std::string> discover_columns(const std::vector<CheckSpec>& checks, const Library& library) {
  std::vector<std::string> names;
  Environment environment{.library = &library, .discovered = &names};
  Diagnostics diagnostics;
  for (const CheckSpec& check : checks) (void)compile_rule(check.rule, false, environment, diagnostics);
  diagnostics.throw_if_any();
  return names;
}

}  // namespace weir
