#include "io/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir {
namespace {

struct Named {
  std::string_view name;
  Format format;
};

// A format's usual name comes first.
constexpr auto kNames = std::to_array<Named>(
    {{"csv", Format::kCsv},          {"tsv", Format::kTsv},        {"tab", Format::kTsv},
     {"parquet", Format::kParquet},  {"pq", Format::kParquet},     {"jsonl", Format::kJsonLines},
     {"ndjson", Format::kJsonLines}, {"json", Format::kJson},      {"arrow", Format::kArrow},
     {"arrows", Format::kArrow},     {"feather", Format::kArrow},  {"ipc", Format::kArrow},
     {"xlsx", Format::kXlsx},        {"xlsm", Format::kXlsx},      {"sas7bdat", Format::kSas},
     {"xpt", Format::kXport},        {"xpt5", Format::kXport},     {"xpt8", Format::kXport},
     {"sqlite", Format::kSqlite},    {"sqlite3", Format::kSqlite}, {"duckdb", Format::kDuckDb}});

std::optional<Format> find_format(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, to_lower(name), &Named::name);
  return found == kNames.end() ? std::nullopt : std::optional(found->format);
}

}  // namespace

Format format_named(std::string_view name) {
  if (const auto format = find_format(name)) return *format;
  std::string known;
  for (const Named& each : kNames) {
    if (format_name(each.format) == each.name) known += fmt::format("{}{}", known.empty() ? "" : ", ", each.name);
  }
  throw Error(fmt::format("there is no format named `{}`", name), "the formats are " + known);
}

std::optional<Format> format_of_content(std::string_view start) {
  static constexpr auto kSignatures =
      std::to_array<Named>({{"PAR1\x15", Format::kParquet},
                            {"ARROW1", Format::kArrow},
                            {"\xFF\xFF\xFF\xFF", Format::kArrow},
                            {"SQLite format 3", Format::kSqlite},
                            {"HEADER RECORD*******LIB", Format::kXport},
                            {{"\0\0\0\0\0\0\0\0\0\0\0\0\xC2\xEA\x81\x60", 16}, Format::kSas}});
  for (const Named& signature : kSignatures) {
    if (start.starts_with(signature.name)) return signature.format;
  }
  return start.size() > 12 && start.substr(8, 4) == "DUCK" && start.contains('\0') ? std::optional(Format::kDuckDb)
                                                                                   : std::nullopt;
}

bool has_compressed_extension(std::string_view path) {
  return std::ranges::any_of(
      std::array{".gz", ".zst", ".zstd", ".bz2"},
      [lower = to_lower(path)](const char* extension) { return lower.ends_with(extension); });
}

std::optional<Format> format_of_path(std::string_view path) {
  if (has_compressed_extension(path)) path = path.substr(0, path.rfind('.'));
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : find_format(path.substr(dot + 1));
}

std::string_view table_stem(std::string_view name) {
  if (has_compressed_extension(name)) name = name.substr(0, name.rfind('.'));
  return name.substr(0, name.rfind('.'));
}

std::string_view format_name(Format format) { return std::ranges::find(kNames, format, &Named::format)->name; }

}  // namespace weir
