#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "lang/program.hpp"

namespace weir {

/// Builds typed calls: it chooses the overload, inserts conversions and folds constants. Mistakes are thrown as
/// CodeError.
class Typer {
 public:
  /// With `counts_failures`, a computed value that does not convert gives kUnreadable, as a cell does, and not
  /// NULL.
  Typer(Program& program, bool counts_failures) : program_(&program), counts_failures_(counts_failures) {}

  [[nodiscard]] Expr constant(Value value, const Span& span) const;
  /// `value` as a `type`; kAny gives a cell's meaning. With `asks`, what does not convert is NULL.
  [[nodiscard]] Expr convert(Expr value, Type type, bool asks = false) const;

  /// A call of the registry's function `name`, which must exist. `head` is what a wrong count of arguments points
  /// at.
  [[nodiscard]] Expr call(std::string_view name, std::vector<Expr> arguments, const Span& span,
                          const Span& head) const;

  template <class... Exprs>
  [[nodiscard]] Expr call(std::string_view name, const Span& span, Exprs... arguments) const {
    std::vector<Expr> list;
    (list.push_back(std::move(arguments)), ...);
    return call(name, std::move(list), span, span);
  }

 private:
  [[nodiscard]] Expr build(const Function& function, std::vector<Expr> arguments, const Span& span,
                           Type result) const;
  [[nodiscard]] Expr fold(Expr call) const;
  [[nodiscard]] Expr declared_call(std::span<const Function* const> overloads, std::vector<Expr> arguments,
                                   const Span& span) const;
  [[nodiscard]] Expr unified_call(std::span<const Function* const> overloads, std::vector<Expr> arguments,
                                  const Span& span) const;
  [[nodiscard]] Expr list_test(const Function& general, std::vector<Expr> arguments, const Span& span) const;
  [[nodiscard]] Expr bind(Expr argument, const Parameter& parameter, const Function& function) const;

  Program* program_;
  bool counts_failures_;
};

}  // namespace weir
