#pragma once

#include "base/text.hpp"
#include "functions/lift.hpp"

// One for each file of functions.

namespace weir {

inline constexpr std::size_t kLongestText = std::size_t{256} << 20;
inline constexpr Text kTextTooLong = "a text grew past the limit of 256 MiB";

void add_operators(Family family);
void add_comparisons(Family family);
void add_conversions(Family family);
void add_text_functions(Family family);
void add_pattern_functions(Family family);
void add_number_functions(Family family);
void add_date_functions(Family family);
void add_table_functions(Family family);
void add_aggregate_functions(Family family);
void add_program_functions(Family family);
void add_row_functions(Family family);
void add_array_functions(Family family);
void add_regex_methods(Family family);
void add_file_functions(Family family);
void add_database_functions(Family family);

[[nodiscard]] std::unique_ptr<Object> make_array(Type element, Fitter fit);
[[nodiscard]] std::unique_ptr<Object> make_regex_object();
[[nodiscard]] std::unique_ptr<Object> make_file_object();
/// Null for any other kind.
[[nodiscard]] std::unique_ptr<Object> make_database_object(Text kind);

[[nodiscard]] inline FunctionInfo reaching(Reach reach, Text name, Text arguments, Text summary,
                                           std::vector<Example> examples = {}, std::vector<Value> defaults = {}) {
  return {name, arguments, summary, std::move(examples), std::move(defaults), reach};
}

[[nodiscard]] inline FunctionInfo reflective(FunctionInfo info) {
  info.is_reflective = true;
  return info;
}

/// Calls `take(piece)` for each piece of `text` between the last character of `delimiter`, and counts them.
template <class Take>
std::int64_t for_each_piece(Text text, Text delimiter, Take take) {
  while (count_characters(delimiter) > 1) pop_character(delimiter);
  for (std::int64_t count = 1;; ++count) {
    const std::size_t end = delimiter.empty() ? Text::npos : text.find(delimiter);
    take(text.substr(0, end));
    if (end == Text::npos) return count;
    text.remove_prefix(end + delimiter.size());
  }
}

}  // namespace weir
