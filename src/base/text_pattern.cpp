#include "base/text_pattern.hpp"

#include <utf8proc.h>

#include "base/text.hpp"

namespace weir {
namespace {

constexpr std::uint64_t kOnes = 0x0101010101010101;

/// The pattern of eight ASCII characters at once.
std::uint64_t word_pattern(std::uint64_t word) {
  const auto replace = [original = word, &word](std::uint64_t first, std::uint64_t last, std::uint64_t symbol) {
    const std::uint64_t is_inside = (original + (kOnes * (0x80 - first))) & ~(original + (kOnes * (0x7F - last)));
    const std::uint64_t mask = ((is_inside >> 7) & kOnes) * 0xFF;
    word = (word & ~mask) | ((kOnes * symbol) & mask);
  };
  replace('0', '9', '9');
  replace('A', 'Z', 'A');
  replace('a', 'z', 'a');
  return word;
}

}  // namespace

std::string_view pattern_of(std::string_view text, Arena& arena) {
  char* const start = arena.allocate(text.size());
  if (text.size() >= 8 && is_ascii(text)) {
    const auto convert = [&](std::size_t at) {
      store(start + at, word_pattern(load<std::uint64_t>(text.data() + at)));
    };
    for (std::size_t at = 0; at + 8 < text.size(); at += 8) convert(at);
    convert(text.size() - 8);
    return {start, text.size()};
  }
  char* out = start;
  while (!text.empty()) {
    if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80) {
      *out++ = static_cast<char>(word_pattern(byte));
      text.remove_prefix(1);
      continue;
    }
    const std::string_view before = text;
    switch (utf8proc_category(static_cast<utf8proc_int32_t>(pop_character(text)))) {
      case UTF8PROC_CATEGORY_ND: *out++ = '9'; break;
      case UTF8PROC_CATEGORY_LU: *out++ = 'A'; break;
      case UTF8PROC_CATEGORY_LL: *out++ = 'a'; break;
      default: out = copy_bytes(out, before.substr(0, before.size() - text.size()));
    }
  }
  return {start, out};
}

}  // namespace weir
