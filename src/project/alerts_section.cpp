#include <fmt/format.h>

#include "alert/payload.hpp"
#include "project/run.hpp"
#include "project/sections.hpp"
#include "project/variables.hpp"

namespace weir {
namespace {

using form::Text;

Form with_variables(std::string& into) {
  return form::parsed([&into](Text text) {
    check_variables(text);
    into = text;
  });
}

Form address_form(std::function<void(Text)> take) {
  return form::parsed([take = std::move(take)](Text address) {
    check_variables(address);
    if (!address.contains("${")) check_address(address);
    take(address);
  });
}

Keys channel_keys(const Project& project, Channel& channel) {
  constexpr double kMostSeconds = 300;
  static constexpr std::size_t kMostRetries = 5;
  return {
      {"webhook", "The URL that takes Slack-compatible JSON, best as ${NAME}", with_variables(channel.url)},
      {"email", "The addresses to write to",
       form::list(address_form([&](Text address) { channel.recipients.push_back(address); }))},
      {"smtp", "The mail server, such as smtp://mail.example.com:587", with_variables(channel.url)},
      {"from", "The sender's address", address_form([&](Text address) { channel.sender = address; })},
      {"user", "The name to log in with", with_variables(channel.user)},
      {"password", "Its password, best as ${NAME}", with_variables(channel.password)},
      {"tls", "Whether an smtp:// server must offer STARTTLS (default: true)", form::flag(channel.requires_tls)},
      {"timeout", "Seconds for each attempt (default: 10)",
       form::number(kMostSeconds,
                    [&](double seconds) {
                      if (seconds == 0) throw Error("the timeout must be more than 0");
                      channel.timeout_seconds = seconds;
                    })},
      {"retries", "Further attempts after a failure that may pass, up to 5 (default: 2)",
       form::count(0,
                   [&](std::size_t retries) {
                     if (retries > kMostRetries)
                       throw Error(fmt::format("there can be at most {} retries", kMostRetries));
                     channel.retries = retries;
                   })},
      {"changes", "Tell it when checks and scores change; false leaves it to flows (default: true)",
       form::flag(channel.hears_changes)},
      {"only", "Tell it only of these checks, tables and scorecards", form::list(form::parsed([&](Text name) {
         (void)choose_checks(project, {name});
         channel.only.push_back(name);
       }))},
      {"values", "Also send what may hold cell values: failing rows, aggregates and error texts",
       form::flag(channel.shows_values)}};
}

void check_kind(const Yaml& name, const Yaml& body) {
  if (!require_one_of(name, body, {"webhook", "email"})) return;
  const Yaml* const email = body.find("email");
  if (email != nullptr && email->kind == Yaml::Kind::kList && email->items.empty())
    email->complain("there is no address here");
  for (const std::string key : {"smtp", "from", "tls"}) {
    const Yaml* const value = body.find(key);
    if (email == nullptr && value != nullptr) value->complain(fmt::format("`{}` is only for `email`", key));
    if (email != nullptr && value == nullptr && key != "tls")
      name.complain(fmt::format("`{}` needs `{}` to send e-mail", name.text, key));
  }
  if (body.find("password") != nullptr && body.find("user") == nullptr)
    name.complain(fmt::format("`{}` needs a `user` for its `password`", name.text));
}

}  // namespace

Key alerts_section(Project& project) {
  return {"alerts", "Channels that hear when a check or a score changes",
          form::definitions<Channel>(std::bind_front(channel_keys, std::cref(project)),
                                     [&](const Yaml& name, const Yaml& body, Channel channel) {
                                       check_kind(name, body);
                                       channel.name = name.text;
                                       project.alerts.add(name.text, name.span, std::move(channel));
                                     })};
}

}  // namespace weir
