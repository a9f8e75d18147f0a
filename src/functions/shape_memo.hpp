#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace weir {

/// Whether a regular expression surely gives one answer for texts that differ only in which ASCII digits they
/// have. False for any pattern that it does not fully understand.
[[nodiscard]] bool treats_digits_alike(std::string_view pattern);

/// Remembers a test's answers by the *shape* of a short text: the text with every digit made 0. Phone numbers,
/// codes and IDs come in few shapes, so a pattern then runs a few times, not once per row. Where shapes seldom
/// recur, it stands aside.
template <class Answer>
class ShapeMemo {
 public:
  /// What `test()` gives, or gave for another text of this shape.
  template <class Test>
  Answer answer(std::string_view text, Test test) {
    if (++calls_ % kRound == 0) misses_ = 0;
    if (text.size() > sizeof(Shape) || misses_ > kRound / 8) return test();
    const Shape shape = shape_of(text);
    const std::uint64_t mixed =
        (shape[0] + text.size()) ^ std::rotl(shape[1], 17) ^ std::rotl(shape[2], 34) ^ std::rotl(shape[3], 51);
    Entry& entry = entries_[((mixed ^ (mixed >> 29)) * 0x9E3779B97F4A7C15) >> (64 - kIndexBits)];
    std::uint64_t difference = entry.size ^ text.size();
    for (std::size_t i = 0; i < shape.size(); ++i) difference |= entry.shape[i] ^ shape[i];
    if (difference != 0) [[unlikely]] {
      ++misses_;
      entry = {shape, static_cast<std::uint32_t>(text.size()), test()};
    }
    return entry.answer;
  }

 private:
  static constexpr int kIndexBits = 8;
  static constexpr std::uint64_t kRound = 8192;

  using Shape = std::array<std::uint64_t, 4>;

  struct Entry {
    Shape shape{};
    std::uint32_t size = UINT32_MAX;
    Answer answer{};
  };

  static std::uint64_t zero_digits(std::uint64_t word) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    const std::uint64_t value = word ^ (kOnes * '0');
    const std::uint64_t is_digit = ~(((value & (kOnes * 0x7F)) + (kOnes * 0x76)) | value) & (kOnes * 0x80);
    return word & ~((is_digit >> 3) - (is_digit >> 7));
  }

  /// Words that cover the text, some bytes perhaps twice.
  static Shape shape_of(std::string_view text) {
    const auto word = [text](std::size_t at) { return zero_digits(load<std::uint64_t>(text.data() + at)); };
    if (text.size() <= 8) return {zero_digits(short_word(text))};
    if (text.size() <= 16) return {word(0), word(text.size() - 8)};
    return {word(0), word(8), word(text.size() - 16), word(text.size() - 8)};
  }

  std::vector<Entry> entries_{std::size_t{1} << kIndexBits};
  std::uint64_t calls_ = 0;
  std::uint64_t misses_ = 0;
};

}  // namespace weir
