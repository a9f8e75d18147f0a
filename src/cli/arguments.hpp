#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include "cli/command.hpp"
#include "functions/host.hpp"
#include "io/read_options.hpp"
#include "lang/syntax.hpp"

// Options and values that several commands take. A bad value is an Error.

namespace weir {

inline constexpr const char* kTableHelp = "A file, a folder, a pattern in quotes, - for standard input, or a URL";

[[nodiscard]] std::size_t parse_count(const std::string& text, std::size_t least = 0,
                                      std::size_t most = 1'000'000'000);

/// The position of `text` among `choices`, in any letter case.
[[nodiscard]] std::size_t parse_choice(const std::string& text, std::initializer_list<std::string_view> choices);

/// Splits "LEFT=RIGHT". `form` is shown if there is no `=`.
[[nodiscard]] std::pair<std::string, std::string> parse_pair(const std::string& text, std::string_view form);

void declare_reading(Options& options, ReadOptions& reading);
/// Each option applies to both tables; with `--old-` or `--new-` before its name, to one.
void declare_reading(Options& options, ReadOptions& old_table, ReadOptions& new_table);

/// The functions in files of EEL, or in tables of them.
[[nodiscard]] Library load_functions(const std::vector<std::string>& paths);

/// A session whose log is the console's.
[[nodiscard]] Session console_session(Console& console);

}  // namespace weir
