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
constexpr auto kNames = std::to_array<Named>({{"csv", Format::kCsv},
                                              {"tsv", Format::kTsv},
                                              {"tab", Format::kTsv},
                                              {"parquet", Format::kParquet},
                                              {"pq", Format::kParquet},
                                              {"jsonl", Format::kJsonLines},
                                              {"ndjson", Format::kJsonLines},
                                              {"json", Format::kJson}});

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

std::optional<Format> format_of_path(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? std::nullopt : find_format(path.substr(dot + 1));
}

std::string_view table_stem(std::string_view name) { return name.substr(0, name.rfind('.')); }

std::string_view format_name(Format format) { return std::ranges::find(kNames, format, &Named::format)->name; }

}  // namespace weir
