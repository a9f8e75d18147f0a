#pragma once

#include <arrow/io/type_fwd.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "table/source.hpp"

namespace weir {

struct LocatedFile {
  /// A path, or a URL without credentials.
  std::string name;
  /// Set if the file is not local. Throws ArrowFailure.
  std::function<std::shared_ptr<arrow::io::RandomAccessFile>()> open_remote;
  /// From the folders on its path that are named like `year=2024`.
  std::vector<std::pair<std::string, std::string>> partition;
};

struct Located {
  /// What to call them all.
  std::string name;
  /// At least one, in order of their names.
  std::vector<LocatedFile> files;
  /// False if the location named one file.
  bool is_collection = false;
  std::vector<Finding> findings;
};

/// The files at a path, "-", a folder or a pattern with `*`, `?` and `**`; locally, or after `s3://`.
[[nodiscard]] Located locate(const std::string& location);

}  // namespace weir
