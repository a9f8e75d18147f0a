#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/value.hpp"
#include "table/schema.hpp"

// SAS keeps dates and times as plain numbers. Only a variable's display format says what they count.

namespace weir {

enum class SasKind : std::uint8_t {
  kText,
  kNumber,
  kDate,      ///< Days since 1960.
  kDateTime,  ///< Seconds since 1960.
  kInstant,   ///< The same, in UTC.
  kTime,      ///< Seconds since midnight, or a duration.
};

/// What a numeric variable holds, by a format such as `YYMMDD10` or `datetime22.3`.
[[nodiscard]] SasKind sas_kind_of_format(std::string_view format);

/// A column without a name yet.
[[nodiscard]] Field sas_field(SasKind kind);

/// The cell for a number that is not missing. A time's text lives in `scratch`.
[[nodiscard]] Value sas_cell(double number, SasKind kind, std::string& scratch);

}  // namespace weir
