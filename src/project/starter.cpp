#include "project/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/credentials.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "io/format.hpp"
#include "io/open_table.hpp"
#include "io/read_settings.hpp"
#include "lang/lexer.hpp"
#include "profile/profile.hpp"
#include "profile/suggest.hpp"
#include "project/variables.hpp"
#include "project/yaml.hpp"

namespace weir {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLayout =
    R"(# `weir check` runs these checks and records the result; `weir score` and `weir history` show it.
# Paths are relative to this file. Put a rule in double quotes if it has a # or starts with a quote.

tables:
{}
# A rule is written once, and bound to any table's columns by a check:
#   has_zip: {{table: contacts, rule: present, map: {{value: Zip}}}}
rules:
  present:
    params: {{value: any}}
    fail_when: missing(value)
    dimension: Completeness

# `allow: 1%` lets a check have some failures; with `warn: 0` too, they give a warning.
checks:
{}
# Without `scorecards`, `weir score` gives each dimension an equal weight.
)";

constexpr const char* kExampleTable = "  # contacts: {path: data/contacts.csv, key: ID}\n";
constexpr const char* kExampleCheck = "  # adult: {table: contacts, expect: Age >= 18, dimension: Validity}\n";

/// Lower-case words joined by `_`.
std::string plain_name(std::string_view text) {
  std::string name;
  for (const char c : to_ascii_lower(text)) name += is_ascii_letter(c) || is_digit(c) ? c : ' ';
  name = trim(name);
  std::ranges::replace(name, ' ', '_');
  return name.empty() ? "data" : name;
}

/// `wanted`, numbered if it is taken; it is taken afterwards.
std::string take_name(Schema& taken, const std::string& wanted) {
  return taken.emplace_back(unused_name(taken, wanted)).name;
}

class StarterWriter {
 public:
  explicit StarterWriter(const StarterRequest& request) : folder_(fs::absolute(request.path).parent_path()) {
    std::map<std::string, std::vector<std::string>> values;
    for (const auto& [name, value] : request.reading) {
      const ReadSetting& setting = *std::ranges::find(read_settings(), name, &ReadSetting::name);
      setting.take(reading_, value);
      values[setting.key()].push_back(*setting.value == '\0' ? "true" : quote_yaml(escape_variables(value)));
    }
    for (const auto& [key, given] : values) {
      reading_lines_ += given.size() == 1 ? fmt::format("    {}: {}\n", key, given.front())
                                          : fmt::format("    {}: [{}]\n", key, fmt::join(given, ", "));
    }
  }

  void add(const std::string& location, const Resources& resources) {
    if (location == "-") throw Error("a project cannot read standard input", "save the table in a file first");
    const Profile profile = profile_table(*open_table(location, reading_), {}, resources);
    const std::string name =
        take_name(table_names_, plain_name(reading_.table.empty() ? stem(location) : reading_.table));
    tables_ += fmt::format("  {}:\n    {}\n{}", name, source_line(name, location), reading_lines_);
    Advice advice = advise(profile);
    add_key(advice.suggestions);
    add_columns(profile);
    for (const Doubt& doubt : advice.doubts)
      tables_ += fmt::format("    # Look at {}: {}\n", printable(doubt.column), printable(doubt.message));
    for (const Suggestion& suggestion : advice.suggestions) {
      checks_ += fmt::format("  {}:  # {}\n    table: {}\n    expect: {}\n    dimension: {}\n",
                             take_name(check_names_, name + "_" + suggestion.name), printable(suggestion.why),
                             name, quote_yaml(suggestion.rule), suggestion.dimension);
      ++starter_.checks;
    }
  }

  [[nodiscard]] std::string text() const {
    return fmt::format(kLayout, tables_.empty() ? kExampleTable : tables_,
                       tables_.empty() ? kExampleCheck : checks_);
  }
  [[nodiscard]] const Starter& starter() const { return starter_; }

 private:
  [[nodiscard]] bool is_url(const std::string& location) const {
    return location.contains("://") || !reading_.driver.empty();
  }

  [[nodiscard]] std::string stem(const std::string& location) const {
    fs::path path = is_url(location) ? without_credentials(location) : location;
    while (path.has_relative_path() && (!path.has_filename() || path.filename().string().starts_with('*')))
      path = path.parent_path();
    return std::string(table_stem(path.filename().string()));
  }

  std::string source_line(const std::string& name, const std::string& location) {
    if (!is_url(location)) {
      const fs::path path =
          fs::path(location).is_absolute() ? fs::path(location) : fs::proximate(".", folder_) / location;
      return "path: " +
             quote_yaml(escape_variables(path.string().substr(path.string().starts_with("./") ? 2 : 0)));
    }
    if (without_credentials(location) == location) return "url: " + quote_yaml(escape_variables(location));
    Arena arena;
    return fmt::format("url: \"${{{}}}\"  # From the environment, so that no credential is in this file.",
                       starter_.variables.emplace_back(to_upper(name + "_url", arena)));
  }

  /// The first column that is unique becomes the key, whose check takes the place of the suggested ones.
  void add_key(std::vector<Suggestion>& suggestions) {
    const auto calls = [](const Suggestion& suggestion, std::string_view function) {
      return suggestion.rule == fmt::format("{}({})", function, quote_name(suggestion.column));
    };
    const auto found =
        std::ranges::find_if(suggestions, [&](const Suggestion& each) { return calls(each, "unique"); });
    if (found == suggestions.end()) return;
    const std::string key = found->column;
    tables_ += fmt::format("    key: {}  # Must be present and unique.\n", quote_yaml(key));
    std::erase_if(suggestions, [&](const Suggestion& each) {
      return each.column == key && (calls(each, "unique") || calls(each, "not missing"));
    });
    ++starter_.checks;
  }

  void add_columns(const Profile& profile) {
    std::vector<std::string> names;
    for (const ColumnProfile& column : profile.columns) names.push_back(column.name);
    std::string lines;
    for (const ColumnProfile& column : profile.columns) {
      if (trim(column.name).empty() || find_name(names, column.name).size() > 1) continue;
      lines += fmt::format("      {}: {}\n", quote_yaml(column.name), column.present == 0 ? "any" : column.kind);
    }
    if (lines.empty()) return;
    tables_ += "    columns:  # Must be there, and of these kinds.\n" + lines;
    ++starter_.checks;
  }

  fs::path folder_;
  ReadOptions reading_;
  std::string reading_lines_;
  Schema table_names_;
  Schema check_names_;
  std::string tables_;
  std::string checks_;
  Starter starter_;
};

void refuse_existing(const std::string& path) {
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored)))
    throw Error(fmt::format("{} exists already", path), "name another file with --project");
}

}  // namespace

Starter write_starter(const StarterRequest& request, const Resources& resources) {
  refuse_existing(request.path);
  OutputFile output(request.path);
  StarterWriter writer(request);
  for (const std::string& location : request.tables) writer.add(location, resources);
  output.file().write(writer.text());
  refuse_existing(request.path);  // Profiling can take long.
  output.publish();
  return writer.starter();
}

}  // namespace weir
