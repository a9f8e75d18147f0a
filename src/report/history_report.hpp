#pragma once

#include <string>

#include "report/terminal.hpp"
#include "score/history.hpp"

namespace weir {

[[nodiscard]] std::string render_terminal(const CheckHistory& history, const Terminal& terminal);
[[nodiscard]] std::string render_json(const CheckHistory& history);

[[nodiscard]] std::string render_terminal(const HistoryOverview& overview, const Terminal& terminal);
[[nodiscard]] std::string render_json(const HistoryOverview& overview);

}  // namespace weir
