#include "io/json_syntax.hpp"

#include <simdjson.h>

#include "base/text.hpp"

namespace weir {
namespace {

namespace json = simdjson::ondemand;

bool is_json_number(std::string_view text) {
  const auto take = [&](char one, char other) {
    const bool is_there = !text.empty() && (text[0] == one || text[0] == other);
    text.remove_prefix(is_there ? 1 : 0);
    return is_there;
  };
  const auto take_digits = [&] {
    const std::size_t before = text.size();
    while (!text.empty() && is_digit(text[0])) text.remove_prefix(1);
    return text.size() < before;
  };
  take('-', '-');
  if (!take('0', '0') && !take_digits()) return false;
  if (take('.', '.') && !take_digits()) return false;
  if (!take('e', 'E')) return text.empty();
  take('+', '-');
  return take_digits() && text.empty();
}

bool is_sound(simdjson::simdjson_result<json::value> found, int depth) {
  constexpr int kMostDepth = 500;
  json::value value;
  if (std::move(found).get(value) != 0 || depth > kMostDepth) return false;
  const std::string_view token = trim(value.raw_json_token());
  if (token.starts_with('[')) {
    for (auto element : value.get_array()) {
      if (!is_sound(element, depth + 1)) return false;
    }
  } else if (token.starts_with('{')) {
    for (auto member : value.get_object()) {
      if (member.unescaped_key().error() != 0 || !is_sound(member.value(), depth + 1)) return false;
    }
  } else {
    return token.starts_with('"') ? value.get_string(true).error() == 0 : is_json_literal(token);
  }
  return true;
}

}  // namespace

bool is_json_literal(std::string_view text) {
  return is_json_number(text) || text == "true" || text == "false" || text == "null" || text == "NaN" ||
         text == "Infinity" || text == "-Infinity";
}

bool is_json_container(std::string_view text) {
  thread_local json::parser parser;
  json::document document;
  return parser.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING).get(document) == 0 &&
         is_sound(document.get_value(), 1) && document.at_end();
}

}  // namespace weir
