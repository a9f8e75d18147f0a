#include "functions/shape_memo.hpp"

#include "functions/regex.hpp"

namespace weir {

// Digits may stand only in the range 0-9 and in counts, and nothing may refer back to what was matched.
bool treats_digits_alike(std::string_view pattern) {
  constexpr std::string_view kGrammar = R"((?x)
    (?: (?&escape) | \{ \d+ (?:,\d*)? \} | \( (?: \?: | \?i\) | (?![?*]) ) | [^\\\d\[({]
      | \[ \^?+ -?+ (?: 0-9 | (?&member) (?: - (?&member) )? )++ -?+ \] )*+
    (?(DEFINE) (?<escape> \\ (?: [dDwWsSbB] | [[:punct:]] ) ) (?<member> (?&escape) | [^\\\d\[\]-] ) ))";
  return Regex(kGrammar, Regex::Extent::kWhole).search(pattern) == Regex::Outcome::kMatch;
}

}  // namespace weir
