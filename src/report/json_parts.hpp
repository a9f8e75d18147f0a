#pragma once

#include <nlohmann/json.hpp>

#include "check/result.hpp"
#include "lang/diagnostic.hpp"
#include "table/named_value.hpp"
#include "table/output.hpp"
#include "table/source.hpp"

// What several results have in common. For the files of this folder only.

namespace weir {

using Json = nlohmann::ordered_json;

[[nodiscard]] std::string dump(const Json& json);

[[nodiscard]] Json json_of(const Diagnostic& diagnostic);
[[nodiscard]] Json json_of(const TableSummary& table);
[[nodiscard]] Json json_of(const Tally& tally);
[[nodiscard]] Json json_of(const Written& written);
[[nodiscard]] Json json_of(const std::vector<NamedValue>& values);
/// Numbers as numbers, unless a double would change them.
[[nodiscard]] Json typed_json(const std::vector<NamedValue>& values);

template <class Items, class Convert>
[[nodiscard]] Json json_list(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

template <class Items>
[[nodiscard]] Json json_list(const Items& items) {
  return json_list(items, [](const auto& item) { return json_of(item); });
}

}  // namespace weir
