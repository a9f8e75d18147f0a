#pragma once

#include <cstdint>
#include <string_view>

#include "base/arena.hpp"
#include "table/schema.hpp"

namespace weir {

/// Counts what the sampled cells of a text column look like, in order to decide what the column holds.
class KindCensus {
 public:
  /// Text in `date_pattern`, if one is given, is a date whatever else it looks like.
  void add(std::string_view text, std::string_view date_pattern = {});

  /// Cells that are not missing under any kind.
  [[nodiscard]] std::uint64_t evidence() const { return numbers_ + dates_ + booleans_ + texts_; }
  /// The kind that at least half of the evidence has, else text. Leading zeros make numbers text.
  [[nodiscard]] Type kind() const;
  /// The mark that more cells can be read with. Open if that is a draw.
  [[nodiscard]] DecimalMark decimal_mark() const;
  /// Whether a few cells would decide the mark, against the format's `usual` one, for many that fit either.
  [[nodiscard]] bool rests_on_strays(DecimalMark usual) const;

  /// Whether some date has the year last, and no month's name.
  [[nodiscard]] bool has_ordered_dates() const { return has_ordered_dates_; }

  [[nodiscard]] bool has_marked_numbers() const { return only_by_point_ + only_by_comma_ + by_either_ > 0; }

 private:
  bool has_ordered_dates_ = false;
  std::uint64_t numbers_ = 0;
  std::uint64_t dates_ = 0;
  std::uint64_t booleans_ = 0;
  std::uint64_t texts_ = 0;
  std::uint64_t markers_ = 0;
  std::uint64_t only_by_point_ = 0;
  std::uint64_t only_by_comma_ = 0;
  /// Cells such as 1.100, which either mark reads, each as another number.
  std::uint64_t by_either_ = 0;
  bool has_codes_ = false;
  Arena arena_;
};

}  // namespace weir
