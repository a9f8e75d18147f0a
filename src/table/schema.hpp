#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// The type of a column or an expression.
enum class Type : std::uint8_t {
  kNull,  ///< The literal `null`.
  kBoolean,
  kInteger,
  kReal,
  kNumber,  ///< Any number, held exactly: what a text cell or a decimal column gives.
  kDate,
  kString,
  kAny,  ///< Known only value by value.
  kObject,
};

constexpr bool is_numeric(Type type) { return type >= Type::kInteger && type <= Type::kNumber; }

/// EEL's word for the type.
[[nodiscard]] std::string_view type_name(Type type);

/// "Open" means that the table gives no evidence either way.
enum class DecimalMark : std::uint8_t { kPoint, kComma, kOpen };
enum class DateOrder : std::uint8_t { kMonthFirst, kDayFirst, kOpen };

enum class DateForm : std::uint8_t {
  kDay,      ///< No time of day.
  kTime,     ///< A time on nobody's clock in particular.
  kInstant,  ///< A time in UTC.
};

/// What a format knows about a column that it gives as raw text.
enum class RawText : std::uint8_t {
  kAnything,
  kPointNumbers,  ///< The format has numbers of its own, and the reader spells them with a point.
  kNoNumbers,     ///< The same, and this column holds none: it is text, or dates.
};

struct Field {
  std::string name;
  /// How the cells are held.
  Type type = Type::kString;
  /// What they mean. It differs from `type` where a format keeps numbers, dates or booleans as their text.
  Type kind = type;

  // How text cells are read as numbers and dates.
  DecimalMark decimal_mark = DecimalMark::kPoint;
  /// May scan the table, once, so it is asked only when a cell depends on it. Valid while the Source lives.
  std::function<DateOrder()> date_order;
  /// Tried first, if the user gave one.
  std::string date_pattern;
  RawText raw = RawText::kAnything;
  /// What a sample of a text column showed: dates that need an order to be read; or no value at all, so that
  /// `kind` is a guess.
  bool has_ordered_dates = false;
  bool is_blank = false;
  /// Or numbers that need the decimal mark to be read.
  bool has_marked_numbers = false;

  // What typed output needs in order to give the column back as it came.
  DateForm date_form = DateForm::kTime;
  int precision = 0;  ///< With `scale`, for a decimal column.
  int scale = 0;
  bool is_binary = false;    ///< Bytes, shown as hexadecimal text.
  bool tells_empty = false;  ///< The format tells an empty string from NULL.

  [[nodiscard]] bool is_kept_as_text() const { return type == Type::kString && kind != Type::kString; }
  /// What users call the kind: number, date, boolean or text.
  [[nodiscard]] std::string_view kind_name() const;
};

using Schema = std::vector<Field>;

/// The positions of the names that `name` fits, ignoring letter case and the spaces around it.
[[nodiscard]] std::vector<std::size_t> find_name(const std::vector<std::string>& names, std::string_view name);

/// `wanted`, or that with "_2", "_3" and so on if `taken` has it already.
[[nodiscard]] std::string unused_name(const Schema& taken, const std::string& wanted);

/// `schema` with more columns of text, each under an unused name.
[[nodiscard]] Schema with_text_columns(Schema schema, std::initializer_list<const char*> names);

}  // namespace weir
