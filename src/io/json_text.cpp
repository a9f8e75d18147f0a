#include "io/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace weir {

void append_json_string(std::string& out, std::string_view text) {
  const auto needs_escape = [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\'; };
  out += '"';
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const char c = text[plain];
    if (const std::size_t known = std::string_view("\"\\\n\r\t").find(c); known != std::string_view::npos) {
      out += {'\\', "\"\\nrt"[known]};
    } else {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    }
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

void append_json_value(std::string& out, Value value, const Field& field) {
  if (value.tag == Tag::kText || (value.is_spelled_null() && value.size == 0)) {
    append_json_string(out, value.as_text());
  } else if (value.is_null()) {
    out += "null";
  } else if (value.tag == Tag::kDecimal) {
    out += Digits::of(value).text();
  } else {
    const bool is_quoted = value.tag == Tag::kDate || (value.tag == Tag::kReal && std::isinf(value.as_real()));
    out.append(is_quoted ? 1 : 0, '"');
    append_cell(out, value, field);
    out.append(is_quoted ? 1 : 0, '"');
  }
}

}  // namespace weir
