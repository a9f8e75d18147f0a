#include "project/udfs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "check/rules_table.hpp"
#include "io/format.hpp"
#include "io/open_table.hpp"
#include "lang/parser.hpp"

namespace weir {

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

}  // namespace weir
