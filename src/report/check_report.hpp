#pragma once

#include <string>

#include "check/result.hpp"
#include "report/terminal.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const CheckReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_junit(const CheckReport& report);

/// "row 2, ID = 2: Age = 17".
[[nodiscard]] std::string describe(const FailedRow& example);
/// Why a check is `empty`.
[[nodiscard]] std::string describe_emptiness(const CheckResult& check);

}  // namespace weir
