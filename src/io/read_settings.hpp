#pragma once

#include <span>
#include <string>

#include "io/read_options.hpp"

namespace weir {

/// A reading option as users give it, on the command line or in a project.
struct ReadSetting {
  /// Without the `--`.
  const char* name;
  /// What the help calls its value; empty for a flag.
  const char* value;
  const char* help;
  /// Throws Error for a bad value.
  void (*take)(ReadOptions& into, const std::string& text);
  bool repeats = false;

  /// Its name in a project.
  [[nodiscard]] std::string key() const;
};

[[nodiscard]] std::span<const ReadSetting> read_settings();

}  // namespace weir
