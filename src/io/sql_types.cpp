#include "io/sql_types.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace weir {
namespace {

bool is_any(std::string_view type, std::initializer_list<std::string_view> types) {
  return std::ranges::contains(types, type);
}

/// The last years that PostgreSQL allows overflow in the driver, and go with infinity.
std::string finite_date(const std::string& column) {
  return fmt::format(
      "case when {0} > '-infinity' and {0} < '294000-01-01' then {0} when {0} < '2000-01-01' then '0001-01-01 00:00:00+00' "
      "when {0} is not null then '9999-12-31 00:00:00+00' end",
      column);
}

}  // namespace

Selection select_postgres(const std::string& column, std::string_view type) {
  if (is_any(type, {"boolean", "smallint", "integer", "bigint", "real", "double precision", "text",
                    "character varying", "bytea"}))
    return {column};
  if (is_any(type, {"date", "timestamp without time zone", "timestamp with time zone"}))
    return {finite_date(column)};
  if (is_any(type, {"numeric", "money"})) return {column + "::numeric::text", true};
  if (type == "oid") return {column + "::bigint"};
  if (type.ends_with("[]")) return {fmt::format("to_json({})::text", column)};
  // A cast would add the mask to a plain address.
  if (type == "inet") return {fmt::format("abbrev({})", column)};
  return {column + "::text"};
}

Selection select_duckdb(const std::string& column, std::string_view type) {
  if (is_any(type, {"DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"})) return {finite_date(column)};
  if (is_any(type, {"UHUGEINT", "BIGNUM"})) return {column + "::text", true};
  if (is_any(type, {"INTERVAL", "TIME WITH TIME ZONE", "BIT", "VARIANT"}) || type.starts_with("UNION(") ||
      type.starts_with("GEOMETRY"))
    return {column + "::text"};
  return {column};
}

std::string subquery(std::string_view sql) {
  while ((sql = trim(sql)).ends_with(';')) sql.remove_suffix(1);
  return fmt::format("({}\n)", sql);  // Its last line may be a comment.
}

}  // namespace weir
