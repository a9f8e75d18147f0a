#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <array>

#include "base/credentials.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"

namespace weir {

std::pair<std::string, std::string> parse_pair(const std::string& text, std::string_view form) {
  const std::size_t equals = text.find('=');
  if (text.find("://") < equals)
    throw Error(fmt::format("`{}` is not of the form {}", without_credentials(text), form));
  if (equals == std::string::npos || equals == 0)
    throw Error(fmt::format("`{}` is not of the form {}", text, form));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void declare_reading(Options& options, const std::function<void(const ReadSetting&, const std::string&)>& take) {
  options.group("Reading (decided from the file unless given)");
  for (const ReadSetting& setting : read_settings()) {
    options
        .add(fmt::format("--{}", setting.name), setting.value, setting.help,
             std::bind_front(take, std::cref(setting)))
        .repeats = setting.repeats;
  }
}

void declare_reading(Options& options, ReadOptions& reading) {
  declare_reading(
      options, [&reading](const ReadSetting& setting, const std::string& text) { setting.take(reading, text); });
}

void declare_reading(Options& options, ReadOptions& old_table, ReadOptions& new_table) {
  std::array<Options, 2> sides;
  declare_reading(sides[0], old_table);
  declare_reading(sides[1], new_table);
  for (std::size_t i = 0; i < sides[0].all().size(); ++i) {
    const Option& older = sides[0].all()[i];
    const Option& newer = sides[1].all()[i];
    options.group(older.group);
    options
        .add(older.name, older.value, older.help,
             [first = older.take, second = newer.take](const std::string& text) {
               first(text);
               second(text);
             })
        .repeats = older.repeats;
    for (const auto& [prefix, side] : {std::pair("--old-", &older), {"--new-", &newer}}) {
      Option& added = options.add(prefix + side->name.substr(2), side->value, "", side->take);
      added.repeats = side->repeats;
      added.is_hidden = true;
    }
  }
}

Session console_session(Console& console) {
  return {.log = [&console](std::string_view text) {
    // Cells end up in the log, and must not steer the terminal.
    std::string safe;
    for (const std::string_view line : split(text, '\n')) safe += printable(line) + '\n';
    safe.pop_back();
    console.log(safe);
  }};
}

}  // namespace weir
