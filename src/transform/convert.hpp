#pragma once

#include "transform/run_report.hpp"

namespace weir {

/// Writes every row and column of `table` to the output, and publishes it.
RunReport convert_table(const Source& table, const SinkOpener& output, const Resources& resources);

}  // namespace weir
