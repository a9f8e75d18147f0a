#pragma once

#include <string_view>

// The parser looks only at the values that it converts, and weir keeps numbers and nested values as their text.

namespace weir {

/// Whether `text` is a number of any length, `true`, `false` or `null`; or NaN or an infinity, as Python writes
/// them.
[[nodiscard]] bool is_json_literal(std::string_view text);

/// Whether `text` is one sound array or object, at most 500 deep. simdjson's padding must be readable after it.
[[nodiscard]] bool is_json_container(std::string_view text);

}  // namespace weir
