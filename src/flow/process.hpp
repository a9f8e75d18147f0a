#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace weir {

struct ProcessRequest {
  /// The program, which is looked for in PATH unless it has a `/`, and then its arguments.
  std::vector<std::string> words;
  std::filesystem::path folder;
  /// Added to weir's own.
  std::map<std::string, std::string> environment;
  double seconds = 0;
  /// Gets what it writes to standard output and error, in whole lines where it can.
  std::function<void(std::string_view)> log;
};

/// Runs a program with no standard input. Throws Error unless it exits with 0 in time. Its process group ends with
/// this call or with weir, however that ends.
void run_process(const ProcessRequest& request);

}  // namespace weir
