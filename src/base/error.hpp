#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace weir {

/// Something that weir was asked to do and cannot. The message says what and where; the help says how to mend it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string help = {})
      : std::runtime_error(message), help_(std::move(help)) {}

  [[nodiscard]] const std::string& help() const noexcept { return help_; }

 private:
  std::string help_;
};

/// Throws "cannot ACTION SUBJECT: " followed by the reason in `errno`.
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

}  // namespace weir
