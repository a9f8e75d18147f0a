#include "eval/bytecode.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "functions/registry.hpp"

namespace weir {
namespace {

using Op = Instruction::Op;
using Register = std::uint32_t;

/// Whether evaluating it can change a variable or column.
bool may_assign(const Expr& expr) {
  return expr.any([](const Expr& part) {
    if (part.kind == Expr::Kind::kCall)
      return part.function->info.is_reflective || part.function->info.reach == Reach::kRun;
    return part.kind == Expr::Kind::kRoutine || part.kind == Expr::Kind::kTarget;
  });
}

/// Turns a kCall into a form that needs no call, if it has one.
void specialise(Instruction& call) {
  static constexpr auto kArithmetic = std::to_array<std::pair<std::string_view, Op>>(
      {{"+", Op::kAdd}, {"-", Op::kSubtract}, {"*", Op::kMultiply}});
  static constexpr auto kByOrderings = std::to_array<std::string_view>({"", "<", "==", "<=", ">", "!=", ">="});
  const std::string_view name = call.expr->function->info.name;
  if (name == "not") call.op = Op::kNot;
  if (!std::ranges::all_of(call.expr->arguments, is_numeric, &Expr::type)) return;
  for (const auto& [symbol, op] : kArithmetic) {
    if (name == symbol) call.op = op;
  }
  if (const auto* const found = std::ranges::find(kByOrderings, name); found != kByOrderings.end()) {
    call.op = Op::kCompare;
    call.source = static_cast<Register>(found - kByOrderings.begin());
  }
}

class Generator {
 public:
  Generator(Bytecode& code, Plan* plan) : code_(&code), plan_(plan) {
    const std::vector<Variable>& variables = code.program->variables;
    code.registers.resize(variables.size());
    for (std::size_t index = 0; index < variables.size(); ++index) {
      if (const auto column = variables[index].column) {
        assigned_.insert(*column);
        column_registers_[*column] = static_cast<Register>(index);
      }
    }
    for (const std::size_t column : code.columns) {
      if (!column_registers_.contains(column)) column_registers_[column] = new_register();
      code.column_registers.push_back(column_registers_[column]);
    }
  }

  void routine(const Routine& routine, bool hoists) {
    hoists_ = hoists && plan_ != nullptr;
    Bytecode::Body body{.entry = here(), .first_register = static_cast<Register>(code_->registers.size())};
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> jumps;
    for (const Statement& each : routine.statements) {
      starts.push_back(here());
      statement(each, starts.size() - 1);
      if (each.kind == Statement::Kind::kJump || each.kind == Statement::Kind::kJumpUnless)
        jumps.push_back(here() - 1);
    }
    starts.push_back(here());
    emit({.op = Op::kReturn, .source = new_register()});
    for (const std::uint32_t jump : jumps)
      code_->instructions[jump].target = starts[code_->instructions[jump].statement->index];
    body.end_register = static_cast<Register>(code_->registers.size());
    code_->bodies.push_back(body);
  }

 private:
  [[nodiscard]] std::uint32_t here() const { return static_cast<std::uint32_t>(code_->instructions.size()); }

  Register new_register(Value initial = {}) {
    code_->registers.push_back(initial);
    return static_cast<Register>(code_->registers.size() - 1);
  }

  std::uint32_t emit(Instruction instruction) {
    instruction.statement = statement_;
    code_->instructions.push_back(instruction);
    return here() - 1;
  }

  void statement(const Statement& statement, std::size_t position) {
    statement_ = &statement;
    if (statement.kind == Statement::Kind::kJump) {
      emit({.op = statement.index <= position ? Op::kJumpBack : Op::kJump});
      return;
    }
    copies_variables_ = may_assign(statement.value);
    const Register source = value(statement.value, hoists_);
    switch (statement.kind) {
      case Statement::Kind::kAssign:
        emit({.op = assignment(statement), .result = static_cast<Register>(statement.index), .source = source});
        break;
      case Statement::Kind::kJumpUnless: emit({.op = Op::kJumpUnless, .source = source}); break;
      case Statement::Kind::kReturn: emit({.op = Op::kReturn, .source = source}); break;
      default: emit({.op = Op::kDiscard, .source = source});
    }
  }

  [[nodiscard]] Op assignment(const Statement& statement) const {
    const Variable& variable = code_->program->variables[statement.index];
    const bool holds_text =
        variable.type == Type::kString || variable.type == Type::kNumber || variable.type == Type::kAny;
    if (holds_text || !variable.object.empty()) return Op::kAssign;
    const bool reads_itself = statement.value.any(
        [&](const Expr& part) { return part.kind == Expr::Kind::kVariable && part.index == statement.index; });
    return reads_itself && variable.type != Type::kBoolean ? Op::kAccumulate : Op::kStore;
  }

  [[nodiscard]] bool can_hoist(const Expr& expr) const {
    return Plan::accepts(expr) && !expr.any([this](const Expr& part) {
      return part.kind == Expr::Kind::kColumn && assigned_.contains(part.index);
    });
  }

  /// Emits what computes `expr`, and returns the register that then holds it.
  Register value(const Expr& expr, bool may_hoist) {
    switch (expr.kind) {
      case Expr::Kind::kConstant: return new_register(expr.constant);
      case Expr::Kind::kTarget: return code_->targets.emplace_back(new_register(), expr.index).first;
      case Expr::Kind::kColumn: return read(column_registers_.at(expr.index), expr);
      case Expr::Kind::kVariable: return read(static_cast<Register>(expr.index), expr);
      default: break;
    }
    const Register result = new_register();
    const bool is_across_rows = expr.kind == Expr::Kind::kAcrossRows;
    if (is_across_rows && !(hoists_ && can_hoist(expr))) {
      throw CodeError(expr.span,
                      fmt::format("`{}` can look only at the table's own cells, and not from inside a function",
                                  expr.function->info.name));
    }
    if (!is_across_rows && !(may_hoist && can_hoist(expr))) {
      call(expr, result, may_hoist);
      return result;
    }
    const std::uint32_t hoist = emit({.op = Op::kHoisted,
                                      .result = result,
                                      .source = static_cast<Register>(code_->hoisted.size()),
                                      .expr = &expr});
    code_->hoisted.push_back(plan_->add(expr));
    if (is_across_rows) {
      for (const Expr& argument : expr.arguments) emit({.op = Op::kDiscard, .source = value(argument, false)});
    } else {
      call(expr, result, false);
    }
    code_->instructions[hoist].target = here();
    return read(result, expr);
  }

  /// A later part of the statement may assign to a variable or read the next row, so then the value is taken now.
  Register read(Register held, const Expr& expr) {
    if (!copies_variables_ || expr.type == Type::kObject) return held;
    const Register copy = new_register();
    emit({.op = Op::kCopy, .result = copy, .source = held});
    return copy;
  }

  void call(const Expr& expr, Register result, bool may_hoist) {
    const std::string_view name = expr.kind == Expr::Kind::kCall ? expr.function->info.name : "";
    std::optional<std::uint32_t> skip;
    std::vector<Register> arguments;
    for (const Expr& argument : expr.arguments) {
      arguments.push_back(value(argument, may_hoist));
      if ((name == "and" || name == "or") && !skip) {
        skip = emit(
            {.op = name == "and" ? Op::kSkipIfFalse : Op::kSkipIfTrue, .result = result, .source = arguments[0]});
      }
    }
    Op op = Op::kInvoke;
    if (expr.kind == Expr::Kind::kCall)
      op = is_conversion(*expr.function) && !expr.lenient ? Op::kConvert : Op::kCall;
    emit({.op = op,
          .result = result,
          .target = static_cast<std::uint32_t>(expr.index),
          .arguments = static_cast<std::uint32_t>(code_->arguments.size()),
          .expr = &expr});
    if (op == Op::kCall) specialise(code_->instructions.back());
    code_->arguments.insert(code_->arguments.end(), arguments.begin(), arguments.end());
    if (skip) code_->instructions[*skip].target = here();
  }

  Bytecode* code_;
  Plan* plan_;
  std::set<std::size_t> assigned_;
  std::map<std::size_t, Register> column_registers_;
  const Statement* statement_ = nullptr;
  bool hoists_ = false;
  bool copies_variables_ = false;
};

}  // namespace

Bytecode::Bytecode(const Program& checked, std::vector<std::size_t> row_columns, Plan* plan)
    : program(&checked), columns(std::move(row_columns)) {
  Generator generator(*this, plan);
  for (const Routine& routine : checked.routines)
    generator.routine(routine, &routine == &checked.section(Section::kMain));
}

}  // namespace weir
