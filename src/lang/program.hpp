#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/arena.hpp"
#include "functions/host.hpp"
#include "lang/syntax.hpp"

// The typed tree: names are resolved, conversions explicit, constants folded, and control flow is jumps.

namespace weir {

struct Expr {
  enum class Kind : std::uint8_t {
    kConstant,
    kColumn,    ///< `index` is its position in the table.
    kVariable,  ///< `index` is its position in Program::variables.
    kTarget,    ///< The same, as something that a function may assign to.
    kCall,
    kRoutine,     ///< A call of Program::routines[index].
    kAcrossRows,  ///< A call such as `unique`, whose value the job supplies.
    kAggregate,   ///< A call such as `sum`, which the job must replace. One that needs no rows has its `constant`.
  };

  Kind kind = Kind::kConstant;
  Type type = Type::kNull;
  Span span;
  Value constant;
  std::size_t index = 0;
  const Function* function = nullptr;
  /// The column whose cell this is, if it is one unchanged.
  const Field* field = nullptr;
  /// For a conversion: failing gives NULL.
  bool lenient = false;
  std::vector<Expr> arguments;

  /// The type that it stands for, which for a cell kept as text is its column's kind.
  [[nodiscard]] Type meaning() const { return field != nullptr ? field->kind : type; }
  [[nodiscard]] bool is_constant() const { return kind == Kind::kConstant; }
  [[nodiscard]] CallSite call_site() const;

  /// Whether `test` holds for this expression or one within it.
  template <class Test>
  [[nodiscard]] bool any(const Test& test) const {
    if (test(*this)) return true;
    for (const Expr& argument : arguments) {
      if (argument.any(test)) return true;
    }
    return false;
  }
};

struct Variable : syntax::Declaration {
  enum class Lifetime : std::uint8_t { kRun, kRow, kCall };

  std::string name;
  Lifetime lifetime = Lifetime::kRun;
  /// Set if this is an input column that the program assigns to.
  std::optional<std::size_t> column;
  /// The column whose cells it holds: that input column, or one passed as an argument.
  const Field* field = nullptr;
  /// For an input column that is also declared: the type that assignments convert to first.
  std::optional<Type> declared_type;
  /// Whether vareval() and varset() can find it.
  bool is_public = false;
  bool is_output = false;
};

struct Statement {
  enum class Kind : std::uint8_t {
    kAssign,  ///< To variable `index`.
    kEvaluate,
    kJump,        ///< To statement `index`, which may be one past the last.
    kJumpUnless,  ///< The same, unless the value is true.
    kReturn,
  };

  Kind kind = Kind::kEvaluate;
  Span span;
  std::size_t index = 0;
  Expr value;
};

/// A section, or a user function as called with arguments of certain types.
struct Routine {
  std::vector<Statement> statements;
  /// Positions in Program::variables.
  std::vector<std::size_t> parameters;
  /// The variables that each call has for itself, the parameters included.
  std::vector<std::size_t> locals;
};

struct Program {
  std::vector<Variable> variables;
  /// The sections, then the functions that they use.
  std::deque<Routine> routines{kSectionNames.size()};
  /// The input columns that it reads or assigns, in order of first use.
  std::vector<std::size_t> columns;
  /// The furthest that any of its calls reaches.
  Reach reach = Reach::kPure;
  /// It looks up columns or variables by a name or number known only when it runs.
  bool is_reflective = false;
  /// Text is '' where a cell is missing, as in SAS.
  bool has_blank_text = false;
  /// Things that are allowed, but are probably slips.
  std::vector<Diagnostic> warnings;

  /// What spans and constants point into.
  std::vector<std::shared_ptr<const Code>> code;
  Arena constants;
  std::vector<std::shared_ptr<const Object>> objects;

  [[nodiscard]] const Routine& section(Section which) const { return routines[static_cast<std::size_t>(which)]; }
  /// Whether it is a rule whose verdict comes from `post:` or `postgroup:`.
  [[nodiscard]] bool is_metric() const {
    return !section(Section::kPost).statements.empty() || !section(Section::kPostgroup).statements.empty();
  }
  /// The expression that is the whole program, if it is one that depends on nothing but the row.
  [[nodiscard]] const Expr* as_expression() const;
};

}  // namespace weir
