#include "project/yaml_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"

namespace weir {
namespace {

bool has_controls(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; });
}

/// Inside { }, a few texts are plain that would mean something else on a line of their own.
bool stays_plain(const Yaml& scalar) {
  const std::string& text = scalar.text;
  return scalar.is_plain && !text.empty() && !text.contains('\n') && !has_controls(text) && text != "-" &&
         text != "?" && !text.ends_with(':');
}

}  // namespace

std::string double_quoted(std::string_view text) {
  if (find_invalid_utf8(text)) throw Error(fmt::format("`{}` is not valid UTF-8", printable(text, 60)));
  return nlohmann::json(text).dump();
}

std::string yaml_after(std::string_view text, std::size_t indent) {
  if (!text.contains('\n') || is_ascii_space(text.front()) || has_controls(text) ||
      trim(text).size() + (text.ends_with('\n') ? 1 : 0) != text.size())
    return fmt::format(" {}\n", double_quoted(text));
  std::string block = text.ends_with('\n') ? " |\n" : " |-\n";
  for (const std::string_view line : split(trim(text), '\n'))
    block += fmt::format("{:{}}{}\n", "", line.empty() ? 0 : indent + 2, line);
  return block;
}

std::string yaml_after(const Yaml& value, std::size_t indent) {
  if (value.kind == Yaml::Kind::kNothing) return "\n";
  if (value.kind == Yaml::Kind::kScalar)
    return stays_plain(value) ? fmt::format(" {}\n", value.text) : yaml_after(value.text, indent);
  if (value.items.empty() && value.entries.empty()) return value.kind == Yaml::Kind::kList ? " []\n" : " {}\n";
  const std::string margin(indent + 2, ' ');
  std::string text = "\n";
  for (const Yaml* const item : value.items) {
    const std::string rest = yaml_after(*item, margin.size());
    // A map starts on the line of its dash.
    text += fmt::format("{}-{}", margin, item->entries.empty() ? rest : rest.substr(margin.size() + 2));
  }
  for (const auto& [key, each] : value.entries)
    text += fmt::format("{}{}:{}", margin, stays_plain(*key) ? key->text : double_quoted(key->text),
                        yaml_after(*each, margin.size()));
  return text;
}

}  // namespace weir
