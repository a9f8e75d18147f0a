#pragma once

#include <string>
#include <string_view>

// Keeping what a URL or connection string holds in secret out of names and messages.

namespace weir {

/// The user and password with their `@`; empty if there are none.
[[nodiscard]] std::string_view user_part(std::string_view url);
/// A URL without its user, password and query. Of any other connection string, nothing is shown.
[[nodiscard]] std::string without_credentials(std::string_view url);
/// `text` without any of the secrets that `url` holds.
[[nodiscard]] std::string scrub(std::string text, std::string_view url);
/// `text` with stars over the secrets of any URLs in it. Its length stays, so that what points into it still does.
[[nodiscard]] std::string mask_passwords(std::string text);

}  // namespace weir
