#include <algorithm>
#include <string>

#include "base/error.hpp"
#include "base/text.hpp"
#include "functions/families.hpp"
#include "functions/regex.hpp"
#include "functions/shape_memo.hpp"

namespace weir {
namespace {

template <Regex::Extent kExtent>
class RegexTest {
 public:
  explicit RegexTest(const CallSite& site) {
    const std::optional<Value> pattern = site.constants[1];
    is_constant_ = pattern && pattern->tag == Tag::kText;
    if (pattern && is_constant_) regex_.emplace(pattern->as_text(), kExtent);
    if (pattern && is_constant_ && treats_digits_alike(pattern->as_text())) memo_.emplace();
  }

  Typed<Type::kBoolean> operator()(Context& context, Text text, Text pattern) {
    if (!is_constant_ && (!regex_ || pattern != pattern_)) {
      if (const Value failure = compile(pattern, *context.arena); !failure.is_null()) return failure;
    }
    const auto search = [&] { return regex_->search(text); };
    const Regex::Outcome outcome = memo_ ? memo_->answer(text, search) : search();
    return outcome == Regex::Outcome::kGaveUp ? Value::error(Regex::kGaveUpMessage)
                                              : Value::boolean(outcome == Regex::Outcome::kMatch);
  }

 private:
  [[gnu::noinline]] Value compile(Text pattern, Arena& arena) {
    try {
      regex_.emplace(pattern, kExtent);
    } catch (const Error& error) {
      return Value::error(arena.copy(error.what()));
    }
    pattern_ = pattern;
    return {};
  }

  std::optional<ShapeMemo<Regex::Outcome>> memo_;
  std::optional<Regex> regex_;
  std::string pattern_;
  bool is_constant_;
};

/// Matches the whole text. On a mismatch only the last `any_run` needs to take one more character.
bool matches_wildcards(Text text, Text pattern, char any_run, char any_one) {
  std::optional<std::pair<Text, Text>> retry;
  // The run can end only where the plain characters after it occur, and searching for them is quick.
  const auto resume = [&](Text from, Text rest) {
    const auto* const end =
        std::ranges::find_if(rest, [&](char c) { return c == any_run || c == any_one || c == '\\'; });
    const std::size_t at = from.find(Text(rest.begin(), end));
    if (at == Text::npos) return false;
    retry = {text = from.substr(at), pattern = rest};
    return true;
  };
  while (!text.empty()) {
    if (pattern.starts_with(any_run)) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      if (!resume(text, pattern)) return false;
      continue;
    }
    const std::size_t escape = pattern.size() > 1 && pattern[0] == '\\' ? 1 : 0;
    if (pattern.starts_with(any_one)) {
      pop_character(text);
      pattern.remove_prefix(1);
    } else if (!pattern.empty() && pattern[escape] == text[0]) {
      text.remove_prefix(1);
      pattern.remove_prefix(1 + escape);
    } else if (retry) {
      pop_character(retry->first);
      if (!resume(retry->first, retry->second)) return false;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of(any_run) == Text::npos;
}

}  // namespace

void add_pattern_functions(Family family) {
  family.add<RegexTest<Regex::Extent::kWhole>>(
      {"matches",
       "text, regex",
       "True if the whole text fits the Perl-style regular expression.",
       {{R"(matches('02134', '\d{5}'))", "true"}, {R"(matches('02134-1', '\d{5}'))", "false"}}});
  family.add<RegexTest<Regex::Extent::kAnywhere>>({"contains_match",
                                                   "text, regex",
                                                   "True if some part of the text fits the regular expression.",
                                                   {{"contains_match('PO Box 12', '(?i)po box')", "true"}}});
  family.add(
      {"like",
       "text, pattern",
       "SQL's wildcards on the whole text: `%` is any run of characters and `_` is one. A backslash makes the next literal.",
       {{"like('INV-2024', 'INV-%')", "true"}, {"like('inv-2024', 'INV-%')", "false"}}},
      [](Text text, Text pattern) { return matches_wildcards(text, pattern, '%', '_'); });
  family.add({"match_string",
              "text, pattern",
              "As `like`, with `*` and `?` as the wildcards.",
              {{"match_string('café', 'c?f*')", "true"}}},
             [](Text text, Text pattern) { return matches_wildcards(text, pattern, '*', '?'); });
}

}  // namespace weir
