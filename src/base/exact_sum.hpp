#pragma once

#include <cstdint>
#include <vector>

#include "base/arena.hpp"

namespace weir {

/// A sum that does not depend on the order of its terms, and that is the decimal answer for amounts with up to
/// nine decimals.
class ExactSum {
 public:
  void add(Value number) {
    if (number.tag == Tag::kInteger) {
      billionths_ += Wide{number.as_integer()} * 1'000'000'000;
    } else {
      add_fraction(number);
    }
  }
  void merge(const ExactSum& other);

  /// NULL if infinities of both signs were added. A kDecimal lives in the arena.
  [[nodiscard]] Value value(Arena& arena) const;
  /// `count` must not be 0. NaN where value() is NULL.
  [[nodiscard]] double mean(std::uint64_t count) const;

 private:
  __extension__ using Wide = __int128;

  void add_fraction(Value number);

  Wide billionths_ = 0;
  /// The other terms, exactly, by their binary exponent; empty if there are none. The last two count infinities.
  std::vector<Wide> bins_;
};

}  // namespace weir
