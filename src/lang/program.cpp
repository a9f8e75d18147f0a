#include "lang/program.hpp"

namespace weir {

CallSite Expr::call_site() const {
  CallSite site{.field = arguments.empty() ? nullptr : arguments.front().field, .lenient = lenient};
  for (const Expr& argument : arguments) {
    site.constants.push_back(argument.is_constant() ? std::optional(argument.constant) : std::nullopt);
  }
  return site;
}

const Expr* Program::as_expression() const {
  const std::vector<Statement>& statements = section(Section::kMain).statements;
  const bool is_plain =
      reach == Reach::kPure && !is_metric() && variables.empty() && routines.size() == kSectionNames.size();
  return is_plain && statements.size() == 1 && statements[0].kind == Statement::Kind::kReturn
             ? &statements[0].value
             : nullptr;
}

}  // namespace weir
