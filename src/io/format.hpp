#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir {

enum class Format : std::uint8_t { kCsv, kTsv, kParquet, kJsonLines, kJson };

/// The format with this name or usual extension. Throws Error if there is none.
[[nodiscard]] Format format_named(std::string_view name);
[[nodiscard]] std::optional<Format> format_of_path(std::string_view path);
/// A file's name without the extension that gives its format.
[[nodiscard]] std::string_view table_stem(std::string_view name);
/// Its usual extension, without the dot.
[[nodiscard]] std::string_view format_name(Format format);

}  // namespace weir
