#pragma once

#include <string>

#include "base/file.hpp"

namespace weir {

/// A regular `file` as it is or, if it is gzip, zstd or bzip2, a temporary copy of what it holds.
[[nodiscard]] File decompressed(File file, const std::string& name);

}  // namespace weir
