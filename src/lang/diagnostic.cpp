#include "lang/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/credentials.hpp"

namespace weir {
namespace {

constexpr std::size_t kMostDiagnostics = 100;

/// A line of a project with stars over an alert channel's secrets, unless they come from the environment.
std::string mask_channel_secrets(std::string line) {
  for (const std::string_view key : {"webhook: ", "password: "}) {
    for (std::size_t at = line.find(key); at != std::string::npos; at = line.find(key, at + 1)) {
      const std::size_t start = line.find_first_not_of(' ', at + key.size());
      if (start == std::string::npos) break;
      const bool is_quoted = line[start] == '"' || line[start] == '\'';
      if (line.compare(start + (is_quoted ? 1 : 0), 2, "${") == 0) continue;
      const std::size_t end =
          std::min(is_quoted ? line.find(line[start], start + 1) : line.find(", ", start), line.size());
      for (std::size_t i = start + (is_quoted ? 1 : 0); i < end; ++i) line[i] = '*';
    }
  }
  return line;
}

}  // namespace

std::size_t Span::line() const {
  const auto breaks = std::ranges::count(std::string_view(code->text).substr(0, begin), '\n');
  return std::max<std::size_t>(code->first_line, 1) + static_cast<std::size_t>(breaks);
}

std::string Span::place() const {
  return code->first_line == 0 && !code->text.contains('\n') ? code->origin
                                                             : fmt::format("{}, line {}", code->origin, line());
}

Diagnostic Diagnostic::at(const Span& span, std::string message, std::string help) {
  const std::string& text = span.code->text;
  const std::size_t line_start = span.begin == 0 ? 0 : text.rfind('\n', span.begin - 1) + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", span.begin), text.size());
  const std::size_t end = std::min<std::size_t>(span.end, line_end);
  const std::string line = mask_channel_secrets(mask_passwords(text.substr(line_start, line_end - line_start)));
  return {.message = std::move(message),
          .help = std::move(help),
          .place = span.place(),
          .line = span.line(),
          .before = line.substr(0, span.begin - line_start),
          .marked = line.substr(span.begin - line_start, end - span.begin),
          .after = line.substr(end - line_start)};
}

void Diagnostics::add(Diagnostic diagnostic) {
  ++count_;
  if (all_.size() < kMostDiagnostics && !std::ranges::contains(all_, diagnostic))
    all_.push_back(std::move(diagnostic));
}

void Diagnostics::add(const Span& span, std::string message, std::string help) {
  add(all_.size() < kMostDiagnostics ? Diagnostic::at(span, std::move(message), std::move(help)) : Diagnostic{});
}

void Diagnostics::throw_if_any() const {
  if (!all_.empty()) throw CodeError(all_);
}

std::vector<Diagnostic> diagnostics_of(const Error& error) {
  const auto* const located = dynamic_cast<const CodeError*>(&error);
  return located != nullptr ? located->diagnostics() : std::vector{Diagnostic::of(error)};
}

}  // namespace weir
