#include "eval/row_state.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace weir {
namespace {

using Variables = std::set<std::size_t>;

/// Whether `test` holds for some part of some statement of these routines.
template <class Routines, class Test>
bool any_part(const Routines& routines, const Test& test) {
  return std::ranges::any_of(routines, [&](const Routine& routine) {
    return std::ranges::any_of(routine.statements,
                               [&](const Statement& statement) { return statement.value.any(test); });
  });
}

bool reads(const Expr& part, std::size_t variable) {
  return part.kind == Expr::Kind::kVariable && part.index == variable;
}

/// The variables that outlast a row and that `routine` may change. Any use of an object may change it.
void add_changed(const Program& program, const Routine& routine, Variables& changed) {
  const auto add = [&](std::size_t index) {
    const Variable& variable = program.variables[index];
    if (variable.lifetime == Variable::Lifetime::kRun && !variable.column && !variable.is_tally)
      changed.insert(index);
  };
  for (const Statement& statement : routine.statements) {
    if (statement.kind == Statement::Kind::kAssign) add(statement.index);
    (void)statement.value.any([&](const Expr& part) {
      if (part.kind == Expr::Kind::kTarget || (part.kind == Expr::Kind::kVariable && part.type == Type::kObject))
        add(part.index);
      return false;
    });
  }
}

/// Whether some path through `main` reads the variable, or ends with it as output, before assigning to it.
bool sees_earlier_value(const Routine& main, std::size_t variable, bool is_output) {
  std::vector<bool> visited(main.statements.size());
  for (std::vector<std::size_t> pending{0}; !pending.empty();) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (at >= visited.size()) return is_output;
    if (visited[at]) continue;
    visited[at] = true;
    const Statement& statement = main.statements[at];
    if (statement.value.any([variable](const Expr& part) { return reads(part, variable); })) return true;
    if (statement.kind == Statement::Kind::kReturn) {
      const bool drops_row = statement.value.is_constant() && !statement.value.constant.is_true();
      if (is_output && !drops_row) return true;
    } else if (statement.kind != Statement::Kind::kAssign || statement.index != variable) {
      if (statement.kind != Statement::Kind::kJump) pending.push_back(at + 1);
      if (statement.kind == Statement::Kind::kJump || statement.kind == Statement::Kind::kJumpUnless)
        pending.push_back(statement.index);
    }
  }
  return false;
}

}  // namespace

bool carries_state(const Program& program) {
  if (program.reach >= Reach::kLog) return true;
  for (const Section section : {Section::kPregroup, Section::kPostgroup, Section::kPost}) {
    if (!program.section(section).statements.empty()) return true;
  }
  // Each thread runs `pre:` for itself, so it must give the same every time.
  const auto varies = [](const Expr& part) {
    return part.kind == Expr::Kind::kRoutine ||
           (part.kind == Expr::Kind::kCall && part.function->info.reach != Reach::kPure);
  };
  if (any_part(std::span(&program.section(Section::kPre), 1), varies)) return true;

  const auto outlasts_row = [](const Variable& variable) {
    return variable.lifetime == Variable::Lifetime::kRun && !variable.column;
  };
  if (program.is_reflective) return std::ranges::any_of(program.variables, outlasts_row);

  const Routine& main = program.section(Section::kMain);
  const auto functions = program.routines | std::views::drop(kSectionNames.size());
  Variables changed;
  for (const Routine& function : functions) add_changed(program, function, changed);
  if (!changed.empty()) return true;
  add_changed(program, main, changed);
  return std::ranges::any_of(changed, [&](std::size_t variable) {
    return any_part(functions, [variable](const Expr& part) { return reads(part, variable); }) ||
           sees_earlier_value(main, variable, program.variables[variable].is_output);
  });
}

}  // namespace weir
