#pragma once

#include <string>
#include <string_view>

namespace weir {

/// Text that stays text in XML or HTML, between tags or in a quoted attribute. Control characters become escapes.
[[nodiscard]] std::string escape_markup(std::string_view text);

}  // namespace weir
