#pragma once

#include <string>

#include "report/terminal.hpp"
#include "score/score.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const ScoreReport& report, const Terminal& terminal);
[[nodiscard]] std::string render_json(const ScoreReport& report);

}  // namespace weir
