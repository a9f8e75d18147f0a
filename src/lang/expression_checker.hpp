#pragma once

#include <functional>

#include "lang/scope.hpp"
#include "lang/typing.hpp"

namespace weir {

/// Turns written expressions into typed ones. It reports every mistake that it finds, and goes on with NULL in its
/// place.
class ExpressionChecker {
 public:
  /// Returns the typed call of a user function, or nothing if there is none of that name.
  using UserCall = std::function<std::optional<Expr>(const syntax::Expr& call, std::vector<Expr>& arguments)>;

  struct Setting {
    Program* program;
    Environment* environment;
    Scope* scope;
    const Typer* typer;
    Diagnostics* diagnostics;
    bool is_rule;
    /// For suggestions.
    std::vector<std::string> user_functions;
    UserCall user_call;
  };

  explicit ExpressionChecker(Setting setting) : at_(std::move(setting)) {}

  [[nodiscard]] Expr check(const syntax::Expr& written);
  [[nodiscard]] Expr check(const syntax::Expr& written, Type type);

 private:
  [[nodiscard]] Expr resolve(const syntax::Expr& written);
  [[nodiscard]] std::vector<Expr> check_arguments(const syntax::Expr& call, std::string_view function);
  [[nodiscard]] Expr function_call(const syntax::Expr& call);
  [[nodiscard]] Expr method_call(const syntax::Expr& call);
  [[nodiscard]] Expr registered_call(const syntax::Expr& call, const Function& function,
                                     std::vector<Expr> arguments);
  [[nodiscard]] Expr across_rows(const syntax::Expr& call, const Function& function,
                                 std::vector<Expr> arguments) const;
  [[nodiscard]] Expr parameter(const syntax::Expr& call, std::vector<Expr> arguments) const;
  [[nodiscard]] Expr type_name_of(Expr value, const Span& span) const;
  [[nodiscard]] Expr bound_constant(const Mapping& mapping, const Span& span) const;

  // In table_calls.cpp.
  [[nodiscard]] Expr aggregate(const syntax::Expr& call, const Function& function,
                               std::vector<Expr> arguments) const;
  [[nodiscard]] Expr of_table(const syntax::Expr& call);
  [[nodiscard]] Expr search(const syntax::Expr& call, const Function& function, std::vector<Expr> arguments) const;

  [[noreturn]] void fail_unknown(const syntax::Expr& call, std::string_view prefix) const;

  Setting at_;
};

}  // namespace weir
