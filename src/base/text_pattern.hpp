#pragma once

#include <string_view>

#include "base/arena.hpp"

namespace weir {

/// The text with each digit as `9`, upper-case letter as `A` and lower-case letter as `a`.
[[nodiscard]] std::string_view pattern_of(std::string_view text, Arena& arena);

}  // namespace weir
