#include "base/credentials.hpp"

#include <vector>

#include "base/text.hpp"

namespace weir {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

}  // namespace

// People leave `/`, `?` and `@` in passwords unescaped, so the last `@` counts.
std::string_view user_part(std::string_view url) {
  const std::size_t start = url.find("://");
  if (start == kNone) return {};
  url.remove_prefix(start + 3);
  const std::size_t query = url.find('?', url.find('@'));
  const std::size_t at = url.substr(0, query).rfind('@');
  const bool is_in_path = url.find_first_of("/?") < at && url.find(':') > url.find_first_of("/?");
  return at == kNone || is_in_path ? std::string_view() : url.substr(0, at + 1);
}

std::string without_credentials(std::string_view url) {
  if (!url.contains("://")) return "the database";
  const std::size_t start = url.find("://") + 3;
  const std::string_view rest = url.substr(start + user_part(url).size());
  return std::string(url.substr(0, start)).append(rest.substr(0, rest.find_first_of("?;&")));
}

std::string scrub(std::string text, std::string_view url) {
  std::vector<std::string_view> secrets{url};
  if (const std::string_view user = user_part(url); user.contains(':')) {
    const std::string_view password =
        secrets.emplace_back(user.substr(0, user.size() - 1).substr(user.find(':') + 1));
    // A driver that misreads the URL may quote any piece of the password as a host or a port.
    for (const char separator : {'@', '/', '?', ':', '%'}) {
      for (const std::string_view piece : split(password, separator))
        secrets.push_back(piece.size() > 2 ? piece : "");
    }
  }
  const std::string lower = to_ascii_lower(url);
  for (const std::string_view key : {"password=", "pwd=", "secret=", "token=", "key="}) {
    if (const std::size_t at = lower.find(key); at != kNone)
      secrets.push_back(url.substr(0, url.find_first_of("&; ", at)).substr(at + key.size()));
  }
  for (const std::string_view secret : secrets) {
    for (std::size_t at = text.find(secret); !secret.empty() && at != kNone; at = text.find(secret, at + 3))
      text.replace(at, secret.size(), "***");
  }
  return text;
}

}  // namespace weir
