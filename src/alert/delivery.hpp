#pragma once

#include <string>

#include "alert/channel.hpp"

namespace weir {

/// Plain text. No character of it has a meaning to Slack or in a mail header.
struct Message {
  std::string subject;
  std::string body;
};

/// Sends a message, and tries again after a failure that may pass. The channel's texts are taken as they stand. A
/// failure is an Error that holds neither the URL nor the password.
void deliver(const Channel& channel, const Message& message);

}  // namespace weir
