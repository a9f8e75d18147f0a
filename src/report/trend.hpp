#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "report/json_parts.hpp"
#include "report/terminal.hpp"
#include "score/score.hpp"

// What the reports of scores and of history have in common. For the files of this folder only.

namespace weir {

using Trend = std::span<const std::optional<double>>;

/// A bar for each score, and a dot for none. Bars span the trend's own range, widened to at least one point so
/// that noise looks flat. Nothing for fewer than two points, or if none has a score.
[[nodiscard]] std::string sparkline(Trend trend);
/// How the last point differs from the one before; nothing if it does not, or if either has no score.
[[nodiscard]] TextTable::Cell last_change(Trend trend);

/// "2027-01-01 06:00".
[[nodiscard]] std::string show_time(std::int64_t date);
/// "2027-01-01T06:00:00Z".
[[nodiscard]] std::string iso_time(std::int64_t date);
/// With cents.
[[nodiscard]] std::string show_cost(std::optional<double> cost);

[[nodiscard]] TextTable::Cell status_cell(const Outcome& outcome);
[[nodiscard]] Json json_of(const Outcome& outcome);

}  // namespace weir
