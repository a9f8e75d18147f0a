#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "io/read_options.hpp"
#include "table/source.hpp"

namespace weir {

/// Whether a file's first 4 bytes are those of a workbook, counting the kinds that open_xlsx() can only explain.
[[nodiscard]] bool starts_like_workbook(std::string_view start);

/// Reads one sheet of an Excel workbook, whole, into columns of raw text for interpret(). `file` must be regular.
[[nodiscard]] std::unique_ptr<Source> open_xlsx(File file, std::string name, const ReadOptions& options);

}  // namespace weir
