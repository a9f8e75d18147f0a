#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weir {

enum class Format : std::uint8_t {
  kCsv,
  kTsv,
  kParquet,
  kJsonLines,
  kJson,
  kXlsx,
  kArrow,
  kSas,
  kXport,
  kSqlite,
  kDuckDb
};

constexpr bool is_writable(Format format) { return format <= Format::kArrow; }

/// The format with this name or usual extension. Throws Error if there is none.
[[nodiscard]] Format format_named(std::string_view name);
/// By its extension, under any for compression.
[[nodiscard]] std::optional<Format> format_of_path(std::string_view path);
/// By the signature that a file starts with, if it has one.
[[nodiscard]] std::optional<Format> format_of_content(std::string_view start);
[[nodiscard]] bool has_compressed_extension(std::string_view path);
/// A file's name without the extensions that give its format.
[[nodiscard]] std::string_view table_stem(std::string_view name);
/// Its usual extension, without the dot.
[[nodiscard]] std::string_view format_name(Format format);

}  // namespace weir
