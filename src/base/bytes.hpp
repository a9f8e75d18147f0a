#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

// Word-at-a-time helpers for the short strings that fill tables. None reads outside its arguments.

namespace weir {

template <class T>
[[nodiscard]] inline T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Returns the position after the stored bytes.
template <class T>
inline char* store(char* to, T value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

/// Returns the position after the copy.
inline char* copy_bytes(char* to, std::string_view from) {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
  return to + from.size();
}

/// Every byte of a text of at most 8 bytes, some perhaps twice. Texts of one size are equal if their words are.
[[nodiscard]] inline std::uint64_t short_word(std::string_view text) {
  const char* const data = text.data();
  const std::size_t size = text.size();
  if (size >= 4) return load<std::uint32_t>(data) | (std::uint64_t{load<std::uint32_t>(data + size - 4)} << 32);
  if (size == 0) return 0;
  const auto byte = [data](std::size_t at) -> std::uint64_t { return static_cast<unsigned char>(data[at]); };
  return byte(0) | (byte(size / 2) << 8) | (byte(size - 1) << 16);
}

/// A text of 1 to 8 bytes in the high bytes of a little-endian word, with zeros below.
[[nodiscard]] inline std::uint64_t right_aligned_word(std::string_view text) {
  const std::size_t size = text.size();
  const std::uint64_t word = short_word(text);
  const std::size_t padding = 8 * (8 - size);
  if (size >= 4) return ((word & 0xFFFFFFFF) << padding) | (word & 0xFFFFFFFF00000000);
  return (word & ((std::uint64_t{1} << (8 * size)) - 1)) << padding;
}

[[nodiscard]] inline bool same_bytes(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() <= 8) return short_word(a) == short_word(b);
  return a.data() == b.data() || std::memcmp(a.data(), b.data(), a.size()) == 0;
}

[[nodiscard]] inline bool is_ascii(std::string_view text) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  if (text.size() <= 8) return (short_word(text) & kHighBits) == 0;
  auto seen = load<std::uint64_t>(text.data() + text.size() - 8);
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) seen |= load<std::uint64_t>(text.data() + at);
  return (seen & kHighBits) == 0;
}

}  // namespace weir
