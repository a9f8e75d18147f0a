#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "eval/interpreter.hpp"
#include "functions/registry.hpp"
#include "lang/compile.hpp"
#include "show.hpp"

namespace weir {
namespace {

struct NoRows : RowFlow {
  bool push_row(bool /*again*/) override { return false; }
  void end_input(bool /*keep_pushed*/) override {}
  bool read_row() override { return false; }
};

/// The value of the expression that ends `code`. Two spaces set it off from any statements before it.
std::string value_of(std::string_view code) {
  std::size_t split = code.rfind("  ");
  if (split == std::string_view::npos || std::ranges::count(code.substr(0, split), '\'') % 2 != 0) split = 0;
  // A function's parameter takes its argument unconverted, where `return` would make it a boolean.
  const std::string text = fmt::format("function shown return boolean end function\n{}\nshown({})",
                                       code.substr(0, split), code.substr(split));
  Environment environment;
  Diagnostics diagnostics;
  const Program program = compile_program({"example", text}, environment, diagnostics);
  diagnostics.throw_if_any();
  const Bytecode bytecode(program, {}, nullptr);
  Session session;
  NoRows flow;
  Interpreter interpreter(bytecode, {.flow = &flow, .session = &session}, Interpreter::OnUnreadable::kStop);
  EXPECT_TRUE(interpreter.run(Section::kMain).is_true()) << code;
  return show(interpreter.registers()[program.routines.back().parameters.at(0)]);
}

TEST(Functions, EveryExampleGivesItsResult) {
  int examples = 0;
  for (const Function& function : all_functions()) {
    for (const Example& example : function.info.examples) {
      EXPECT_EQ(value_of(example.code), value_of(example.result)) << example.code;
      ++examples;
    }
  }
  EXPECT_GT(examples, 100);
}

}  // namespace
}  // namespace weir
