#include "base/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace weir {

std::size_t parse_count(const std::string& text, std::size_t least, std::size_t most) {
  const Value number = parse_number(text);
  if (number.tag != Tag::kInteger || number.bits < least || number.bits > most) {
    throw Error(fmt::format("`{}` is not a whole number from {} to {}", text, least, with_commas(most)));
  }
  return number.bits;
}

std::size_t parse_choice(const std::string& text, std::initializer_list<std::string_view> choices) {
  const auto* const found = std::ranges::find(choices, name_key(text));
  if (found == choices.end())
    throw Error(fmt::format("`{}` is not one of: {}", text, fmt::join(std::span(choices), " ")));
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace weir
