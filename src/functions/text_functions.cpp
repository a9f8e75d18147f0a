#include <algorithm>
#include <string>

#include "base/text.hpp"
#include "base/text_pattern.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

using Int = std::int64_t;

std::size_t at_least_zero(Int n) { return static_cast<std::size_t>(std::max<Int>(n, 0)); }
Int length(Text text) { return static_cast<Int>(count_characters(text)); }

Text without_first(Text text, Int count) {
  text.remove_prefix(first_characters(text, at_least_zero(count)).size());
  return text;
}

Int find_occurrence(Text text, Text part, Int occurrence) {
  if (part.empty() || occurrence < 1) return 0;
  std::size_t at = text.find(part);
  for (; at != Text::npos && occurrence > 1; --occurrence) at = text.find(part, at + 1);
  return at == Text::npos ? 0 : length(text.substr(0, at)) + 1;
}

Value replace_text(Arena& arena, Text text, Text old, Text replacement, Int most) {
  std::size_t at = old.empty() ? Text::npos : text.find(old);
  if (at == Text::npos) return Value::text(text);
  thread_local std::string result;
  result.clear();
  for (Int done = 0; at != Text::npos && (most <= 0 || done < most); ++done, at = text.find(old)) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + old.size());
    if (result.size() > kLongestText) return Value::error(kTextTooLong);
  }
  return Value::text(arena.copy(result.append(text)));
}

/// Sorts the characters, or the words, of a text. White space is dropped.
Text sort_pieces(Arena& arena, Text text, bool words, bool ascending, bool unique) {
  thread_local std::vector<Text> pieces;
  pieces.clear();
  char* const start = arena.allocate(text.size());
  for (bool in_word = false; !text.empty();) {
    const char* const from = text.data();
    const bool is_gap = is_space(pop_character(text));
    if (!is_gap && in_word) pieces.back() = {pieces.back().data(), text.data()};
    if (!is_gap && !in_word) pieces.emplace_back(from, text.data());
    in_word = words && !is_gap;
  }
  std::ranges::sort(pieces);
  if (unique) pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
  if (!ascending) std::ranges::reverse(pieces);
  char* out = start;
  for (const Text piece : pieces) out = copy_bytes(words && out != start ? store(out, ' ') : out, piece);
  return {start, out};
}

void add_parts(Family& family) {
  family.add(
      {"len", "text", "The number of characters. NULL gives 0.", {{"len('café')", "4"}, {"len(null)", "0"}}},
      [](std::optional<Text> text) { return text ? length(*text) : 0; });
  family.add({"left", "text, count", "The first `count` characters.", {{"left('harbour', 4)", "'harb'"}}},
             [](Text text, Int count) { return first_characters(text, at_least_zero(count)); });
  family.add({"right", "text, count", "The last `count` characters.", {{"right('Zoë', 2)", "'oë'"}}},
             [](Text text, Int count) { return without_first(text, length(text) - std::max<Int>(count, 0)); });
  family.add({"mid",
              "text, start [, count]",
              "`count` characters from position `start`, counting from 1. Without a positive count, the rest.",
              {{"mid('lantern', 4, 2)", "'te'"}, {"mid('lantern', 4)", "'tern'"}},
              {Value{}}},
             [](Text text, Int start, std::optional<Int> count) {
               const std::size_t skipped = at_least_zero(std::max<Int>(start, 1) - 1);
               if (count > 0 && skipped < text.size() && text.size() <= 32 && is_ascii(text))
                 return text.substr(skipped, at_least_zero(*count));
               text = without_first(text, static_cast<Int>(skipped));
               return count > 0 ? first_characters(text, at_least_zero(*count)) : text;
             });
  family.add({"instr",
              "text, part [, occurrence]",
              "Where `part` occurs for the first or the given time; 0 if it does not, or for NULL.",
              {{"instr('a-b-c', '-', 2)", "4"}},
              {Value::integer(1)}},
             [](std::optional<Text> text, std::optional<Text> part, Int occurrence) {
               return find_occurrence(text.value_or(""), part.value_or(""), occurrence);
             });
  family.add({"trim",
              "text",
              "The text without white space at either end, no-break spaces included.",
              {{"trim('  fig ')", "'fig'"}}},
             [](Text text) { return trim(text); });
}

void add_rewrites(Family& family) {
  family.add({"upper", "text", "In upper case.", {{"upper('Zoë')", "'ZOË'"}}},
             [](Context& context, Text text) { return to_upper(text, *context.arena); });
  family.add({"lower", "text", "In lower case.", {{"lower('ÉCOLE')", "'école'"}}},
             [](Context& context, Text text) { return to_lower(text, *context.arena); });
  family.add({"replace",
              "text, old, new [, count]",
              "Replaces every occurrence of `old`, or the first `count`.",
              {{"replace('a.b.c', '.', '')", "'abc'"}, {"replace('a.b.c', '.', '+', 1)", "'a+b.c'"}},
              {Value::integer(0)}},
             [](Context& context, Text text, Text old, std::optional<Text> replacement,
                Int most) -> Typed<Type::kString> {
               return replace_text(*context.arena, text, old, replacement.value_or(""), most);
             });
  family.add({"pattern",
              "text",
              "Digits become `9`, upper-case letters `A` and lower-case letters `a`.",
              {{"pattern('Rm 204-B')", "'Aa 999-A'"}}},
             [](Context& context, Text text) { return pattern_of(text, *context.arena); });
  const std::vector<Value> ascending_with_repeats = {Value::boolean(true), Value::boolean(false)};
  family.add({"sort",
              "text [, ascending [, unique]]",
              "The characters in order of their codes, without white space.",
              {{"sort('banana', false, true)", "'nba'"}},
              ascending_with_repeats},
             [](Context& context, Text text, bool ascending, bool unique) {
               return sort_pieces(*context.arena, text, false, ascending, unique);
             });
  family.add({"sort_words",
              "text [, ascending [, unique]]",
              "The words in order, joined by single spaces.",
              {{"sort_words('pear  Zebra apple')", "'Zebra apple pear'"}},
              ascending_with_repeats},
             [](Context& context, Text text, bool ascending, bool unique) {
               return sort_pieces(*context.arena, text, true, ascending, unique);
             });
}

}  // namespace

void add_text_functions(Family family) {
  add_parts(family);
  add_rewrites(family);
  family.add({"asc", "text", "The code of the first character.", {{"asc('é')", "233"}, {"asc('')", "null"}}},
             [](Text text) { return text.empty() ? std::nullopt : std::optional<Int>(pop_character(text)); });
  family.add({"chr", "code", "The character with that code, or NULL if there is none.", {{"chr(233)", "'é'"}}},
             [](Context& context, Int code) -> std::optional<Text> {
               if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
               std::string text;
               append_character(text, static_cast<char32_t>(code));
               return context.arena->copy(text);
             });
  family.add({"compare",
              "a, b [, ignore_case]",
              "-1, 0 or 1 as text `a` sorts before, with or after `b`.",
              {{"compare('plum', 'Plum')", "1"}, {"compare('plum', 'Plum', true)", "0"}},
              {Value::boolean(false)}},
             [](Context& context, Text a, Text b, std::optional<bool> ignore_case) -> Int {
               const auto order =
                   ignore_case == true ? to_lower(a, *context.arena) <=> to_lower(b, *context.arena) : a <=> b;
               return (order > 0 ? 1 : 0) - (order < 0 ? 1 : 0);
             });
  family.add(
      {"edit_distance",
       "a, b",
       "The fewest insertions, deletions and replacements that turn one text into the other.",
       {{"edit_distance('form', 'from')", "2"}}},
      [](Text a, Text b) -> Typed<Type::kInteger> {
        if (a.size() * b.size() > 1'000'000'000)
          return Value::error("edit_distance: the product of the two lengths is over the limit of a billion");
        return Value::integer(static_cast<Int>(edit_distance(a, b)));
      });
  family.add(
      {"has_control_chars",
       "text",
       "True if there is a character with a code from 1 to 31, or 127.",
       {{"has_control_chars('a' & chr(9))", "true"}}},
      [](Text text) { return std::ranges::any_of(text, [](char c) { return (c > 0 && c < ' ') || c == 127; }); });
}

}  // namespace weir
