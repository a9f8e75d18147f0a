#include "project/alerts.hpp"

#include "project/variables.hpp"

namespace weir {

void send_message(const Channel& channel, const Message& message) {
  Variables variables;
  Channel filled = channel;
  for (std::string* const text : {&filled.url, &filled.sender, &filled.user, &filled.password})
    *text = variables.expand(*text);
  for (std::string& recipient : filled.recipients) recipient = variables.expand(recipient);
  variables.guard([&] { deliver(filled, message); });
}

}  // namespace weir
