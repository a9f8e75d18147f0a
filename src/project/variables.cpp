#include "project/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "base/credentials.hpp"
#include "base/text.hpp"

namespace weir {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool is_word(char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; }

std::string substitute(std::string_view text, const std::function<std::string(const std::string&)>& value_of) {
  std::string out;
  for (std::size_t at = text.find("${"); at != kNone; at = text.find("${")) {
    out += text.substr(0, at);
    if (text.substr(0, at).ends_with('$')) {
      out += '{';
      text.remove_prefix(at + 2);
      continue;
    }
    const std::size_t end = text.find('}', at);
    const std::string name(text.substr(at + 2, end - at - 2));
    if (end == kNone || name.empty() || !std::ranges::all_of(name, is_word))
      throw Error("this `${` does not name an environment variable",
                  "write ${NAME}, or $${ for the characters themselves");
    out += value_of(name);
    text.remove_prefix(end + 1);
  }
  return out.append(text);
}

}  // namespace

void check_variables(std::string_view text) {
  (void)substitute(text, [](const std::string& name) { return name; });
}

std::string escape_variables(std::string text) {
  for (std::size_t at = text.find("${"); at != kNone; at = text.find("${", at + 2)) text.insert(at, "$");
  return text;
}

std::string Variables::expand(std::string_view text) {
  return substitute(text, [this](const std::string& name) {
    const char* const found = std::getenv(name.c_str());
    std::string value = found == nullptr ? "" : found;
    if (value.empty()) throw Error(fmt::format("the environment variable {} is not set", name));
    references_[value] = "${" + name + "}";
    if (value.contains("://")) references_[without_credentials(value)] = references_[value];
    return value;
  });
}

void Variables::conceal(std::string& text) const {
  if (references_.empty()) return;
  const auto splits_word = [&](std::size_t at) {
    return at > 0 && at < text.size() && is_word(text[at - 1]) && is_word(text[at]);
  };
  constexpr std::size_t kShortestInWords = 4;
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    // Backwards, a value comes before any that it starts with.
    const auto found = std::ranges::find_if(references_.rbegin(), references_.rend(), [&](const auto& entry) {
      const std::string& value = entry.first;
      return std::string_view(text).substr(at).starts_with(value) &&
             (value.size() >= kShortestInWords || (!splits_word(at) && !splits_word(at + value.size())));
    });
    out += found == references_.rend() ? text.substr(at, 1) : found->second;
    at += found == references_.rend() ? 1 : found->first.size();
  }
  text = std::move(out);
}

void Variables::conceal(Diagnostic& diagnostic) const {
  conceal(diagnostic.message);
  conceal(diagnostic.help);
}

}  // namespace weir
