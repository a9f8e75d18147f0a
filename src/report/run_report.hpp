#pragma once

#include <span>
#include <string>

#include "report/terminal.hpp"
#include "transform/run_report.hpp"

namespace weir {

/// Warnings, losses, skipped lines and notes; nothing if there are none. With a title, also what was read and
/// made.
[[nodiscard]] std::string render_terminal(const RunReport& report, const Terminal& terminal);

[[nodiscard]] std::string render_json(const RunReport& report);
[[nodiscard]] std::string render_json(std::span<const RunReport> steps, bool has_failed);

}  // namespace weir
