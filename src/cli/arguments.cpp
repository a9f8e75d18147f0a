#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "check/rules_table.hpp"
#include "cli/console.hpp"
#include "io/format.hpp"
#include "io/open_table.hpp"
#include "lang/parser.hpp"

namespace weir {
namespace {

char parse_delimiter(const std::string& text) {
  if (text == "\\t" || name_key(text) == "tab") return '\t';
  if (text.size() != 1 || !is_ascii(text) || std::string_view("\"\r\n").contains(text[0])) {
    throw Error(fmt::format("`{}` cannot separate fields", text),
                "give one ASCII character, such as ';', or the word tab");
  }
  return text[0];
}

DecimalMark parse_decimal_mark(const std::string& text) {
  return parse_choice(text, {"point", "comma", ".", ","}) % 2 == 0 ? DecimalMark::kPoint : DecimalMark::kComma;
}

}  // namespace

std::size_t parse_count(const std::string& text, std::size_t least, std::size_t most) {
  const Value number = parse_number(text);
  if (number.tag != Tag::kInteger || number.bits < least || number.bits > most) {
    throw Error(fmt::format("`{}` is not a whole number from {} to {}", text, least, with_commas(most)));
  }
  return number.bits;
}

std::size_t parse_choice(const std::string& text, std::initializer_list<std::string_view> choices) {
  const auto* const found = std::ranges::find(choices, name_key(text));
  if (found == choices.end())
    throw Error(fmt::format("`{}` is not one of: {}", text, fmt::join(std::span(choices), " ")));
  return static_cast<std::size_t>(found - choices.begin());
}

std::pair<std::string, std::string> parse_pair(const std::string& text, std::string_view form) {
  const std::size_t equals = text.find('=');
  if (text.find("://") < equals)
    throw Error(fmt::format("`{}` is not of the form {}", without_credentials(text), form));
  if (equals == std::string::npos || equals == 0)
    throw Error(fmt::format("`{}` is not of the form {}", text, form));
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void declare_reading(Options& options, ReadOptions& reading) {
  using Text = const std::string&;
  options.group("Reading (decided from the file unless given)");
  options.text("--format", "NAME", "The format, if the extension does not say it", reading.format);
  options.text("--sheet", "NAME", "The sheet of a workbook, by name or number", reading.sheet);
  options.text("--range", "CELLS", "The part of the sheet that holds the table, such as A5:F15", reading.range);
  options.text("--table", "NAME", "The table in a database, SAS transport file or JSON object", reading.table);
  options.text("--query", "SQL", "A query to the database, in place of a table", reading.query);
  options.text("--driver", "NAME", "The ADBC driver for a database that weir does not know", reading.driver);
  options.add("--delimiter", "CHAR", "The separator between fields",
              [&](Text text) { reading.delimiter = parse_delimiter(text); });
  options.text("--encoding", "NAME", "The text encoding, such as windows-1252 (default: UTF-8)", reading.encoding);
  options.add("--skip-rows", "N", "Lines above the header",
              [&](Text text) { reading.skip_rows = parse_count(text); });
  options.add("--skip-first", "N", "Rows under the header that are not data, such as units",
              [&](Text text) { reading.skip_first = parse_count(text, 0, 100); });
  options.add("--skip-last", "N", "Rows at the end that are not data, such as totals",
              [&](Text text) { reading.skip_last = parse_count(text, 0, 100); });
  options.add("--no-header", "", "The first row is data; columns are column1, column2, …",
              [&](Text /*flag*/) { reading.has_header = false; });
  options.add("--header", "", "The first row is names, though it looks like data",
              [&](Text /*flag*/) { reading.has_header = true; });
  options.add("--blank-rows", "keep|skip", "Whether a line of bare separators is a row",
              [&](Text text) { reading.keep_blank_rows = parse_choice(text, {"keep", "skip"}) == 0; });
  options.add("--decimal", "point|comma", "The decimal mark",
              [&](Text text) { reading.decimal_mark = parse_decimal_mark(text); });
  options.text("--date-format", "FORMAT", "How dates are written, such as DD/MM/YYYY", reading.date_format);
  options.list("--missing", "TEXT", "A spelling of \"missing\" in every column; may be repeated", reading.missing);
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

Library load_functions(const std::vector<std::string>& paths) {
  Library library;
  for (const std::string& path : paths) {
    Library found =
        format_of_path(path) ? read_functions(*open_table(path)) : parse_library({path, read_text_file(path), 1});
    if (found.empty())
      throw Error(fmt::format("{} defines no functions", path),
                  "a definition starts a line with: function NAME return TYPE");
    std::ranges::move(found, std::back_inserter(library));
  }
  return library;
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
