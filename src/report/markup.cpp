#include "report/markup.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace weir {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("<>&\"'").contains(c)) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

}  // namespace weir
