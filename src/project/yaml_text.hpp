#pragma once

#include <string>
#include <string_view>

#include "project/yaml.hpp"

// Writing YAML that reads back as the same values.

namespace weir {

/// Any text, on one line.
[[nodiscard]] std::string double_quoted(std::string_view text);

/// What follows the `:` of a key, or the `-` of an item, that stands at `indent`; up to the last line break.
[[nodiscard]] std::string yaml_after(std::string_view text, std::size_t indent);
/// The same for a tree, with its aliases written out and without its comments.
[[nodiscard]] std::string yaml_after(const Yaml& value, std::size_t indent);

}  // namespace weir
