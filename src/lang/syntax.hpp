#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/value.hpp"
#include "lang/diagnostic.hpp"
#include "table/schema.hpp"

namespace weir {

/// The parts of a program, in the order in which they first run.
enum class Section : std::uint8_t { kPre, kPregroup, kMain, kPostgroup, kPost };
inline constexpr std::array<std::string_view, 5> kSectionNames = {"pre", "pregroup", "main", "postgroup", "post"};

/// EEL as it was written, before names and types are known.
namespace syntax {

struct Expr {
  enum class Kind : std::uint8_t {
    kLiteral,
    kNumber,  ///< `text` is its spelling.
    kString,  ///< `text` is its value.
    kName,    ///< `text` is the name as written.
    kCall,    ///< `text` is a lower-case name or an operator.
    kMethod,  ///< The same; the object is the first argument.
  };

  Kind kind = Kind::kLiteral;
  Span span;
  /// The name or operator alone.
  Span head;
  std::string text;
  Value literal;
  std::vector<Expr> arguments;
  std::size_t height = 1;
  bool is_operator = false;
};

/// What a declaration says about its variable.
struct Declaration {
  /// For an array, the type of its elements.
  Type type = Type::kObject;
  /// "array", "regex", "file" and so on; empty for a plain variable.
  std::string object;
  /// The size of `string(n)`; 0 for none.
  std::size_t limit = 0;
  bool limits_bytes = false;
  bool is_static = false;
  bool is_private = false;
  bool is_hidden = false;
  /// A count that the program only adds to, so that each thread can keep its own.
  bool is_tally = false;
};

struct Statement {
  enum class Kind : std::uint8_t {
    kDeclare,   ///< name, declaration; perhaps one expression, the first value.
    kAssign,    ///< name; one expression.
    kEvaluate,  ///< One expression.
    kIf,        ///< One expression; one or two statements.
    kFor,       ///< name; start, end and perhaps step; one statement.
    kWhile,     ///< One expression; one statement.
    kBlock,
    kLabel,   ///< name.
    kGoto,    ///< name.
    kReturn,  ///< Perhaps one expression.
  };

  Kind kind = Kind::kBlock;
  /// The keyword, or the `=` of an assignment.
  Span span;
  /// A kName.
  Expr name;
  Declaration declaration;
  std::vector<Expr> expressions;
  std::vector<Statement> body;
};

struct Function {
  std::shared_ptr<const Code> code;
  Expr name;
  Declaration result;
  std::vector<Statement> body;
  /// A library's mistakes, held back until the function is used.
  std::vector<Diagnostic> mistakes;
};

struct Program {
  std::shared_ptr<const Code> code;
  std::array<std::vector<Statement>, kSectionNames.size()> sections;
  /// Where each section's label stands; with no code if it has none.
  std::array<Span, kSectionNames.size()> labels;
  std::vector<Function> functions;
  /// For one that was put together from pieces: their texts.
  std::vector<std::shared_ptr<const Code>> pieces;
};

}  // namespace syntax

/// User functions that any rule or program may call.
using Library = std::vector<syntax::Function>;

}  // namespace weir
