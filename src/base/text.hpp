#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.hpp"
#include "base/bytes.hpp"

// Text is valid UTF-8, and a "character" is a code point.

namespace weir {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
[[nodiscard]] bool is_space(char32_t character);
[[nodiscard]] bool is_letter(char32_t character);

/// The offset of the first byte that is not valid UTF-8, if there is one.
[[nodiscard]] std::optional<std::size_t> find_invalid_utf8(std::string_view bytes);

/// Removes the first character from a non-empty text and returns it. An invalid byte gives U+FFFD.
char32_t pop_character(std::string_view& text);
void append_character(std::string& text, char32_t character);
[[nodiscard]] std::u32string to_characters(std::string_view text);

[[nodiscard]] std::size_t count_multibyte_characters(std::string_view text);
[[nodiscard]] inline std::size_t count_characters(std::string_view text) {
  return is_ascii(text) ? text.size() : count_multibyte_characters(text);
}

/// The first `count` characters, or all of a shorter text.
[[nodiscard]] inline std::string_view first_characters(std::string_view text, std::size_t count) {
  if (count >= text.size()) return text;
  if (is_ascii({text.data(), count})) return {text.data(), count};
  std::size_t end = 0;
  for (; end < text.size() && count > 0; --count) {
    ++end;
    while (end < text.size() && is_continuation_byte(text[end])) ++end;
  }
  return {text.data(), end};
}

[[nodiscard]] std::string_view trim_unicode(std::string_view text);
/// Strips Unicode white space, the no-break space included, from both ends.
[[nodiscard]] inline std::string_view trim(std::string_view text) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  return text.empty() || (is_plain(text.front()) && is_plain(text.back())) ? text : trim_unicode(text);
}

[[nodiscard]] std::string_view to_upper(std::string_view text, Arena& arena);
[[nodiscard]] std::string_view to_lower(std::string_view text, Arena& arena);
[[nodiscard]] std::string to_lower(std::string_view text);
/// Changes only A to Z, so that every byte keeps its place.
[[nodiscard]] std::string to_ascii_lower(std::string_view text);
/// `lower` must be lower-case ASCII.
[[nodiscard]] bool equals_ignoring_case(std::string_view text, std::string_view lower);

/// The form in which names are compared: lower case, composed accents, no white space around it.
[[nodiscard]] std::string name_key(std::string_view name);

/// Levenshtein distance in characters. With `swaps`, exchanging two neighbours costs 1.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b, bool swaps = false);

/// "did you mean `NAME`?" for the nearest candidate, or "" if none is near enough to be a slip.
[[nodiscard]] std::string suggest(std::string_view name, std::span<const std::string> candidates);

[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// `text` between two delimiters, with those inside it doubled, as in EEL and SQL.
[[nodiscard]] std::string enclose(std::string_view text, char delimiter);

/// Text that is safe on a terminal: control, invisible and invalid characters become escapes. Past `most`
/// characters it is cut, with an ellipsis.
[[nodiscard]] std::string printable(std::string_view text, std::size_t most = std::string::npos);

/// The number of terminal cells that printable text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// "1,234,567".
[[nodiscard]] std::string with_commas(std::uint64_t count);
/// "1 row", "1,200 rows".
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace weir
