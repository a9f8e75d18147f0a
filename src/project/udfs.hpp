#pragma once

#include <string>
#include <vector>

#include "lang/syntax.hpp"

namespace weir {

/// The functions in files of EEL, or in tables of them.
[[nodiscard]] Library load_functions(const std::vector<std::string>& paths);

}  // namespace weir
