#pragma once

#include <string>
#include <string_view>

namespace weir {

/// The reference of every function in the registry, as Markdown.
[[nodiscard]] std::string render_function_reference();

/// The functions whose name or summary holds `topic`, for a terminal or as JSON. Throws Error if there are none.
[[nodiscard]] std::string render_functions(std::string_view topic, bool as_json);

}  // namespace weir
