#pragma once

#include <memory>
#include <string>

#include "base/file.hpp"
#include "io/read_options.hpp"
#include "table/source.hpp"

namespace weir {

/// Delimited text in a regular file. Its columns are raw: see interpret().
[[nodiscard]] std::unique_ptr<Source> open_csv(File file, std::string name, const ReadOptions& options);

}  // namespace weir
