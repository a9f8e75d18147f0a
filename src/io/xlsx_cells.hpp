#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// How a workbook spells places, text, numbers and dates.

namespace weir {

inline constexpr std::size_t kSheetRows = 1'048'576;
inline constexpr std::size_t kSheetColumns = 16'384;
/// The most XML that one sheet may take, read or written.
inline constexpr std::uint64_t kMostSheetBytes = std::uint64_t{4000} << 20;

/// Rows and columns count from 1, and 0 is "not given".
struct CellPlace {
  std::size_t row = 0;
  std::size_t column = 0;

  /// Reads `B7`, `$B$7`, `B` or `7`. Nothing if that is no place on a sheet.
  static std::optional<CellPlace> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
};

/// Both corners are inside.
struct CellRange {
  CellPlace first{1, 1};
  CellPlace last{kSheetRows, kSheetColumns};

  /// Reads `A5:F15`, `A5:F`, `B:F` or `5:15`, or throws.
  static CellRange parse(std::string_view text);
};

/// Replaces each `_xHHHH_` with its character.
void unescape_cell_text(std::string& text);
/// Appends XML content that gives `text` back after parsing and unescape_cell_text().
void append_escaped_cell_text(std::string& out, std::string_view text);

/// What a number format says about the meaning of a number.
struct NumberStyle {
  enum class Kind : std::uint8_t { kNumber, kDay, kDayAndTime, kTime, kDuration };
  Kind kind = Kind::kNumber;
  /// Whole numbers have leading zeros up to this many digits.
  std::size_t digits = 0;

  static NumberStyle built_in(std::size_t id);
  static NumberStyle of_code(std::string_view code);
};

/// Appends a stored number as a text file would hold it: its shortest spelling, or an ISO date or time to the
/// millisecond. A number that can be no date stays a number.
void append_stored_number(std::string& out, std::string_view stored, NumberStyle style, bool counts_from_1904);

/// The number that stands for a date in the 1900 system, if every spreadsheet program reads it back exactly.
[[nodiscard]] std::optional<double> date_serial(std::int64_t date);

}  // namespace weir
