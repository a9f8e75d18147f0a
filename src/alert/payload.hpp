#pragma once

#include <string>
#include <vector>

#include "alert/delivery.hpp"

// A message in the forms that travel.

namespace weir {

/// `{"text": ...}` as Slack reads it, with no formatting, mentions or links.
[[nodiscard]] std::string webhook_json(const Message& message);

/// Each without its final line break. An address that is not plain `name@host` is an Error.
[[nodiscard]] std::vector<std::string> mail_headers(const Channel& channel, const Message& message);

/// Throws Error unless `address` is plain `name@host`.
void check_address(const std::string& address);

}  // namespace weir
