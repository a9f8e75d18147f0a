#pragma once

#include <string>

#include "base/file.hpp"

namespace weir {

struct JsonLines {
  File file;
  /// The member of the one top-level object that the rows were found in, if they were.
  std::string member;
};

/// A temporary copy of UTF-8 JSON with each record on a line. Records are the elements of a top-level array, or
/// the top-level values; but of a lone object, the elements of its `member` or its only array of objects.
[[nodiscard]] JsonLines to_json_lines(const File& file, const std::string& name, const std::string& member);

}  // namespace weir
