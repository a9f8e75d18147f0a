#pragma once

#include <memory>
#include <string>

#include "base/file.hpp"
#include "io/read_options.hpp"
#include "table/source.hpp"

namespace weir {

/// JSON objects in a regular file: one on each line or, unless `is_lines`, laid out in any way, in an array or
/// not. The whole file is read once for its keys, so that none that comes late is lost. Its columns are raw: see
/// interpret(). A file without records has no columns.
[[nodiscard]] std::unique_ptr<Source> open_json(File file, const std::string& name, bool is_lines,
                                                const ReadOptions& options);

}  // namespace weir
