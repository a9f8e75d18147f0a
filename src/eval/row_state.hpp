#pragma once

#include "lang/program.hpp"

namespace weir {

/// Whether what `main:` does for one row can depend on the rows before it, or has an effect whose order matters.
/// If not, threads can each run `pre:` and then share the rows.
[[nodiscard]] bool carries_state(const Program& program);

}  // namespace weir
