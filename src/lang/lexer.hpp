#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lang/diagnostic.hpp"

namespace weir {

struct Token {
  enum class Kind : std::uint8_t {
    kWord,        ///< A keyword or a name; `text` is its name_key().
    kQuotedName,  ///< In backticks; `text` is what they enclose.
    kNumber,
    kString,  ///< `text` is its value.
    kDate,    ///< `text` is what the `#` signs enclose.
    kSymbol,
    kInvalid,  ///< `text` says what is wrong, and `help` how to mend it.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  Span span;
  std::string text;
  std::string_view help;
  bool starts_line = false;

  /// Whether it is this keyword or symbol.
  [[nodiscard]] bool is(std::string_view word) const {
    return (kind == Kind::kWord || kind == Kind::kSymbol) && text == word;
  }
};

/// The tokens from byte `begin` to byte `end` of the code, then one kEnd.
[[nodiscard]] std::vector<Token> tokenize(const Code& code, std::size_t begin = 0,
                                          std::size_t end = std::string::npos);

[[nodiscard]] bool is_reserved_word(std::string_view lower);

/// A name as a rule has to write it: in backticks unless it is a plain word.
[[nodiscard]] std::string quote_name(std::string_view name);

/// Text as a string literal.
[[nodiscard]] std::string quote_text(std::string_view text);

}  // namespace weir
