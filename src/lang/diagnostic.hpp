#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace weir {

/// A piece of EEL or SAS text, and what to call it in messages.
struct Code {
  std::string origin;
  std::string text;
  /// The line of `origin` that the text starts on; 0 if it is not part of a file.
  std::size_t first_line = 0;
};

/// A range of bytes in some Code, which must outlive it.
struct Span {
  const Code* code = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] Span to(const Span& last) const { return {code, begin, last.end}; }
  [[nodiscard]] std::string_view text() const { return std::string_view(code->text).substr(begin, end - begin); }
  [[nodiscard]] std::size_t line() const;
  /// "job.eel, line 4", or only the origin for a one-line rule.
  [[nodiscard]] std::string place() const;
};

/// One mistake, with all that is needed to show it.
struct Diagnostic {
  std::string message;
  std::string help;
  std::string place;
  std::size_t line = 0;
  /// The offending text, and what stands before and after it on its line. All empty if there is no text to show.
  std::string before;
  std::string marked;
  std::string after;

  static Diagnostic at(const Span& span, std::string message, std::string help = {});
  static Diagnostic of(const Error& error) { return {.message = error.what(), .help = error.help()}; }
  bool operator==(const Diagnostic&) const = default;
};

/// Gathers the mistakes of a run, so that all are reported at once.
class Diagnostics {
 public:
  /// Repeats are dropped, as is all past the first hundred.
  void add(Diagnostic diagnostic);
  void add(const Span& span, std::string message, std::string help = {});

  /// How many were added, dropped ones included.
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  void throw_if_any() const;

  /// Runs `step`, and adds the Error that it throws, if any.
  template <class Step>
  void attempt(Step step);

 private:
  std::vector<Diagnostic> all_;
  std::size_t count_ = 0;
};

/// An Error that points into text that the user wrote.
class CodeError : public Error {
 public:
  explicit CodeError(std::vector<Diagnostic> diagnostics)
      : Error(diagnostics.front().message, diagnostics.front().help), diagnostics_(std::move(diagnostics)) {}
  CodeError(const Span& span, std::string message, std::string help = {})
      : CodeError({Diagnostic::at(span, std::move(message), std::move(help))}) {}

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

[[nodiscard]] std::vector<Diagnostic> diagnostics_of(const Error& error);

template <class Step>
void Diagnostics::attempt(Step step) {
  try {
    step();
  } catch (const Error& error) {
    for (Diagnostic& diagnostic : diagnostics_of(error)) add(std::move(diagnostic));
  }
}

}  // namespace weir
