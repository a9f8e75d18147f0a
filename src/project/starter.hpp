#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/resources.hpp"

namespace weir {

struct StarterRequest {
  /// The project file to create.
  std::string path;
  /// As on the command line, relative to the current folder.
  std::vector<std::string> tables;
  /// For all the tables: the name of a ReadSetting, and its value.
  std::vector<std::pair<std::string, std::string>> reading;
};

struct Starter {
  std::size_t checks = 0;
  /// The environment variables that stand in for URLs with credentials.
  std::vector<std::string> variables;
};

/// Writes a commented project with the checks that a profile of each table suggests. A file that exists is an
/// Error.
[[nodiscard]] Starter write_starter(const StarterRequest& request, const Resources& resources);

}  // namespace weir
