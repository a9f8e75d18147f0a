#include <gtest/gtest.h>

#include <random>

#include "base/date.hpp"
#include "eval/interpreter.hpp"
#include "functions/registry.hpp"
#include "lang/compile.hpp"
#include "show.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

using Words = std::vector<std::string>;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {
    for (const Function& function : all_functions()) {
      const std::string_view name = function.info.name;
      if (function.make && function.info.reach == Reach::kPure && name[0] != ' ' && name != "not")
        functions_.push_back(&function);
    }
  }

  /// Any pure function or operator, on arguments of any types.
  std::string expression(int depth) {
    if (depth == 0 || random_() % 6 == 0) {
      return random_() % 3 > 0 ? pick(Words{"i", "r", "b", "d", "s", "n", "t"})
                               : pick(Words{"0", "2", "0.1", "null", "true", "''", "'a'", "'7'", "#2024-02-29#",
                                            "12345678901234567890"});
    }
    if (random_() % 10 == 0) return pick(Words{"(not ", "(-"}) + expression(depth - 1) + ")";
    const Function& function = *pick(functions_);
    const std::string name(function.info.name);
    const bool is_operator = name[0] < 'a' || name == "and" || name == "or";
    std::string text = is_operator ? "(" : name + "(";
    for (std::size_t i = 0, count = function.parameters.size() + (function.is_variadic ? 1 : 0); i < count; ++i) {
      text += (i == 0 ? "" : (is_operator ? " " + name + " " : ", ")) + expression(depth - 1);
    }
    return text + ")";
  }

  /// Typed columns, and numbers and dates kept as text, with missing and unreadable cells.
  std::unique_ptr<Spool> table(std::size_t rows) {
    auto spool = std::make_unique<Spool>("t", Schema{{"i", Type::kInteger},
                                                     {"r", Type::kReal},
                                                     {"b", Type::kBoolean},
                                                     {"d", Type::kDate},
                                                     {"s"},
                                                     {"n", Type::kString, Type::kNumber},
                                                     {"t", Type::kString, Type::kDate}});
    RowBlock block{.rows = rows};
    for (std::size_t row = 0; row < rows; ++row) {
      const auto add = [&](Value cell) { block.add(random_() % 6 == 0 ? Value{} : cell); };
      add(Value::integer(pick<std::int64_t>({0, 1, -3, 7, 97, INT64_MAX, INT64_MIN})));
      add(Value::real(pick<double>({0, 0.1, -2.5, 1200.51, 1e300})));
      add(Value::boolean(random_() % 2 == 0));
      add(Value::date(pick<std::int64_t>({0, kFirstDate, kLastDate, 19'782 * kMicrosPerDay})));
      add(Value::text(pick(Words{"a", "Zoë", " x y ", "7", "(", "true", "2024-02-29"})));
      add(Value::text(pick(Words{"7", "007", "-1.50", "forty", "99999999999999999999"})));
      add(Value::text(pick(Words{"2024-02-29", "2023-02-29", "1 March 2024 17:30"})));
    }
    spool->append(block);
    return spool;
  }

 private:
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }

  std::mt19937 random_;
  std::vector<const Function*> functions_;
};

TEST(Evaluators, AgreeOnRandomExpressions) {
  Generator generator(3);
  const auto table = generator.table(40);
  Cursor cursor(*table, {.columns = table->all_columns()});
  const Batch& batch = *cursor.next();
  int compared = 0;
  for (int round = 0; round < 6000; ++round) {
    const std::string text = generator.expression(1 + (round % 4));
    Environment environment{.table = table.get()};
    Diagnostics diagnostics;
    Program program = compile_rule({"rule", "isnull(" + text + ")"}, false, environment, diagnostics);
    if (diagnostics.count() > 0 || program.as_expression()->is_constant()) continue;
    // Both evaluators are asked for the value inside isnull(), of whatever type.
    Expr& value = program.routines[static_cast<std::size_t>(Section::kMain)].statements[0].value;
    value = Expr(value.arguments[0]);

    Plan plan;
    const Plan::NodeId node = plan.add(value);
    Evaluator evaluator(plan);
    evaluator.load(batch);
    const Cells by_batch = evaluator.evaluate(node);
    const Bytecode unhoisted(program, program.columns, nullptr);
    Interpreter interpreter(unhoisted, {}, Interpreter::OnUnreadable::kStop);
    interpreter.load_batch(evaluator);
    for (std::size_t row = 0; row < batch.size; ++row) {
      interpreter.load_row(row, row + 1);
      ASSERT_EQ(show(interpreter.run(Section::kMain)), show(by_batch[row])) << text << " on row " << row;
    }
    ++compared;
  }
  EXPECT_GT(compared, 4000);
}

}  // namespace
}  // namespace weir
