#pragma once

#include <memory>
#include <string>

#include "io/read_options.hpp"
#include "table/source.hpp"

namespace weir {

/// Opens the table at `location`: a path, or "-" for standard input.
[[nodiscard]] std::unique_ptr<Source> open_table(const std::string& location, const ReadOptions& options = {});

}  // namespace weir
