#pragma once

#include <map>
#include <string>
#include <string_view>

#include "lang/diagnostic.hpp"

// `${NAME}` stands for an environment variable, and `$${` for `${` itself.

namespace weir {

/// Throws Error if a reference is badly written.
void check_variables(std::string_view text);

/// Text that expands to `text`.
[[nodiscard]] std::string escape_variables(std::string text);

/// Fills in references, and remembers the values so that they can be kept out of what is shown and stored.
class Variables {
 public:
  /// A variable that is unset or empty is an Error.
  [[nodiscard]] std::string expand(std::string_view text);

  /// Puts references back in place of their values.
  void conceal(std::string& text) const;
  void conceal(Diagnostic& diagnostic) const;

  /// Runs `step`, concealing the values in any Error that it throws.
  template <class Step>
  decltype(auto) guard(Step step) const {
    try {
      return step();
    } catch (const Error& error) {
      std::vector<Diagnostic> diagnostics = diagnostics_of(error);
      for (Diagnostic& diagnostic : diagnostics) conceal(diagnostic);
      throw CodeError(std::move(diagnostics));
    }
  }

 private:
  /// The reference for each value.
  std::map<std::string, std::string> references_;
};

}  // namespace weir
