#pragma once

#include <string>
#include <vector>

namespace weir {

/// Where messages go: to a webhook, or with `recipients`, to a mail server.
struct Channel {
  std::string name;
  /// Of the webhook or the mail server. It is a secret, as `password` is.
  std::string url;
  std::vector<std::string> recipients;
  std::string sender;
  std::string user;
  std::string password;
  /// Whether mail to an smtp:// server must go through STARTTLS.
  bool requires_tls = true;
  /// For each attempt.
  double timeout_seconds = 10;
  std::size_t retries = 2;

  /// Whether it hears of changes in checks and scores, and not only from flows.
  bool hears_changes = true;
  /// The checks, tables and scorecards that it hears of. Empty for all.
  std::vector<std::string> only;
  /// Whether alerts may hold what was read from a table, beyond counts.
  bool shows_values = false;
};

}  // namespace weir
