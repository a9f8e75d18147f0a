#include "alert/payload.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/uuid.hpp"

namespace weir {
namespace {

/// As it is if that is safe, and else as the encoded words of RFC 2047, one to a line.
std::string header_text(const std::string& text) {
  constexpr std::size_t kMostCharacters = 200;
  constexpr std::size_t kWordBytes = 14;
  std::string shown = printable(text, kMostCharacters);
  if (is_ascii(shown) && !shown.contains("=?")) return shown;
  std::vector<std::string> words(1);
  for (const char c : shown) {
    if (words.back().size() >= 3 * kWordBytes && !is_continuation_byte(c)) words.emplace_back();
    words.back() += fmt::format("={:02X}", static_cast<unsigned char>(c));
  }
  return fmt::format("=?UTF-8?Q?{}?=", fmt::join(words, "?=\r\n =?UTF-8?Q?"));
}

}  // namespace

std::string webhook_json(const Message& message) {
  std::string text;
  for (const char c : message.body.empty() ? message.subject : message.subject + '\n' + message.body) {
    switch (c) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      default: text += c;
    }
  }
  const nlohmann::ordered_json json = {{"text", text}, {"mrkdwn", false}, {"unfurl_links", false}};
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::string> mail_headers(const Channel& channel, const Message& message) {
  check_address(channel.sender);
  std::ranges::for_each(channel.recipients, check_address);
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {fmt::format("Date: {:%a, %d %b %Y %T} +0000", now),
          "From: " + channel.sender,
          fmt::format("To: {}", fmt::join(channel.recipients, ",\r\n ")),
          fmt::format("Message-ID: <{}{}>", random_uuid(), channel.sender.substr(channel.sender.find('@'))),
          "Subject: " + header_text(message.subject),
          "Auto-Submitted: auto-generated"};
}

void check_address(const std::string& address) {
  const auto is_plain = [](char c) {
    return c > ' ' && c < '\x7F' && !std::string_view("<>()[],;:\\\"").contains(c);
  };
  if (std::ranges::count(address, '@') != 1 || address.starts_with('@') || address.ends_with('@') ||
      !std::ranges::all_of(address, is_plain))
    throw Error(fmt::format("`{}` is not an e-mail address", printable(address)),
                "write each as name@example.com, and several as a list");
}

}  // namespace weir
