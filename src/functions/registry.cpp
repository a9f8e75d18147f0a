#include "functions/registry.hpp"

#include <algorithm>
#include <string>

#include "functions/families.hpp"

namespace weir {
namespace {

constexpr std::string_view kConversionPrefix = " to ";

std::vector<Function> build_registry() {
  std::vector<Function> functions;
  add_operators({functions, "Operators"});
  add_comparisons({functions, "Comparisons"});
  add_conversions({functions, "Tests and conversions"});
  add_text_functions({functions, "Text"});
  add_pattern_functions({functions, "Patterns"});
  add_number_functions({functions, "Numbers"});
  add_date_functions({functions, "Dates"});
  add_table_functions({functions, "Across rows and tables"});
  add_aggregate_functions({functions, kAggregateFamily});
  add_program_functions({functions, "Variables and the log"});
  add_row_functions({functions, "Rows and fields"});
  add_array_functions({functions, "Arrays"});
  add_regex_methods({functions, "Regex objects"});
  add_file_functions({functions, "Files"});
  add_database_functions({functions, "Databases"});
  return functions;
}

}  // namespace

std::span<const Function> all_functions() {
  static const std::vector<Function> kFunctions = build_registry();
  return kFunctions;
}

std::span<const Function> find_function(std::string_view name) {
  const auto has_name = [name](const Function& function) { return function.info.name == name; };
  const std::span<const Function> functions = all_functions();
  const auto first = std::ranges::find_if(functions, has_name);
  return {first, std::find_if_not(first, functions.end(), has_name)};
}

const Function& conversion_to(Type type) {
  return find_function(std::string(kConversionPrefix).append(type_name(type))).front();
}

std::unique_ptr<Object> make_object(std::string_view kind, Type element, Fitter fit) {
  if (kind == "array") return make_array(element, std::move(fit));
  if (kind == "regex") return make_regex_object();
  return kind == "file" ? make_file_object() : make_database_object(kind);
}

bool is_conversion(const Function& function) { return function.info.name.starts_with(kConversionPrefix); }

}  // namespace weir
