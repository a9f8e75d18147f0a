#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/arena.hpp"
#include "base/number.hpp"
#include "table/schema.hpp"

// What the text of a cell means as a number, date or boolean, and a typed cell as text.

namespace weir {

/// `NA`, `N/A`, `NULL`, `NaN`, `.` or white space: missing in a column of numbers, dates or booleans.
[[nodiscard]] bool is_missing_marker(std::string_view text);

/// Whether a number is spelled as only a code would be: `02134`, `+4930123456`.
[[nodiscard]] bool looks_like_code(std::string_view text);

/// A number with this decimal mark and, perhaps, thousands separators in their right places; otherwise NULL.
[[nodiscard]] Value parse_number_with_mark(std::string_view text, DecimalMark mark, Arena& arena);

/// `true t yes y 1` and `false f no n 0`, in any case; otherwise NULL.
[[nodiscard]] Value parse_boolean(std::string_view text);

/// Reads the text cells of one column, for one thread. A cell that is not what was asked for gives kUnreadable;
/// one whose meaning the table leaves open gives kError. Results may live in the arena.
class CellReader {
 public:
  explicit CellReader(const Field& field) : field_(&field) {}

  [[nodiscard]] Value number(std::string_view text, Arena& arena) const {
    if (field_->decimal_mark == DecimalMark::kPoint) {
      if (const Value number = parse_number(text); !number.is_null()) return number;
    }
    return styled_number(text, arena);
  }

  [[nodiscard]] Value date(std::string_view text, Arena& arena);

  /// The cell as its column's kind where it fits that, and as it is where it does not: `02134` and `forty` stay
  /// text among numbers. Keys, diffs and typed output see this value. It can be kError, but not kUnreadable.
  [[nodiscard]] Value meaning(Value cell, Arena& arena) {
    return cell.tag == Tag::kText && field_->kind != Type::kString ? meaning_of_text(cell, arena) : cell;
  }

  [[nodiscard]] const Field& field() const { return *field_; }

 private:
  [[nodiscard]] Value styled_number(std::string_view text, Arena& arena) const;
  [[nodiscard]] Value meaning_of_text(Value cell, Arena& arena);

  const Field* field_;
  std::optional<DateOrder> date_order_;
};

/// Appends a cell as a text file holds it: exact numbers, ISO dates, and NULL as it was spelled.
void append_cell(std::string& out, Value cell, const Field& field);
[[nodiscard]] std::string cell_text(Value cell, const Field& field);

}  // namespace weir
