#pragma once

#include <span>

#include "lang/lexer.hpp"
#include "lang/syntax.hpp"

namespace weir {

/// Reads tokens and the expressions that they form. A mistake is thrown as a CodeError.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

 protected:
  /// Counts one level of nesting while it lives.
  class Nested {
   public:
    explicit Nested(ExpressionParser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_->nesting_; }

   private:
    ExpressionParser* parser_;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::kEnd; }
  const Token& advance();
  bool accept(std::string_view word);
  const Token& expect(std::string_view word);
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  /// Throws if the next token is `=`, or a word that continues an expression only in SQL.
  void refuse_foreign_operator() const;

  [[nodiscard]] static bool is_name(const Token& token);
  [[nodiscard]] static bool starts_expression(const Token& token);
  syntax::Expr name();
  syntax::Expr expression() { return binary(0); }
  syntax::Expr primary();

  /// Set once a limit was passed, after which it is no use to go on.
  bool gave_up_ = false;

 private:
  syntax::Expr binary(int level);
  syntax::Expr unary();
  syntax::Expr literal();
  syntax::Expr call(syntax::Expr::Kind kind, const Token& head, std::vector<syntax::Expr> arguments);
  syntax::Expr combine(syntax::Expr node);
  syntax::Expr operation(const Token& symbol, std::string name, std::vector<syntax::Expr> operands);

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t nesting_ = 0;
};

}  // namespace weir
