#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "base/resources.hpp"
#include "cli/command.hpp"
#include "report/terminal.hpp"

namespace weir {

/// Standard output and error, and the options that every command has.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  void declare(Options& options);

  void print(std::string_view text);
  /// To standard error.
  void log(std::string_view text);

  bool json = false;
  Resources resources;
  Terminal output;
  Terminal errors;

 private:
  class ProgressBar;

  void show_progress(double done);

  std::chrono::steady_clock::time_point next_drawing_;
  std::unique_ptr<ProgressBar> progress_;
};

}  // namespace weir
