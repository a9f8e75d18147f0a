#pragma once

#include <memory>
#include <string>

#include "base/file.hpp"
#include "table/source.hpp"

namespace weir {

/// An Arrow IPC file or stream, in a regular file.
[[nodiscard]] std::unique_ptr<Source> open_ipc(File file, std::string name);

}  // namespace weir
