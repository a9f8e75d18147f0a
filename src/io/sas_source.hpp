#pragma once

#include <memory>
#include <string>

#include "base/file.hpp"
#include "io/format.hpp"
#include "io/read_options.hpp"
#include "table/source.hpp"

namespace weir {

/// A SAS data set (Format::kSas) or a table of a transport file (Format::kXport), without its deleted rows. `file`
/// must be regular. A scan fails unless it finds as many rows as the file should have.
[[nodiscard]] std::unique_ptr<Source> open_sas(File file, std::string name, Format format,
                                               const ReadOptions& options);

}  // namespace weir
