#pragma once

#include <string>

namespace weir {

/// A version 4 UUID in its usual lower-case spelling.
[[nodiscard]] std::string random_uuid();

}  // namespace weir
