#pragma once

#include <string>

#include "check/test_result.hpp"
#include "report/terminal.hpp"

namespace weir {

/// A line for each test, and under one that failed, what was expected beside what came.
[[nodiscard]] std::string render_terminal(const TestReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const TestReport& report);
[[nodiscard]] std::string render_junit(const TestReport& report);

}  // namespace weir
