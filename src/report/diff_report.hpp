#pragma once

#include <string>

#include "diff/result.hpp"
#include "report/terminal.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const DiffReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const DiffReport& report, bool with_points);

}  // namespace weir
