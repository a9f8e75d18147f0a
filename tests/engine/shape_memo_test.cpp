#include "functions/shape_memo.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/error.hpp"
#include "functions/regex.hpp"

namespace weir {
namespace {

TEST(ShapeMemo, TakesTheUsualPatternsForCodes) {
  for (const char* pattern :
       {R"(^\(\d{3}\) [0-9]{3}-\d{4}$)", R"([A-Za-z0-9._%+-]+@\w+\.[a-z]{2,})", "(?i)(?:AB|CD)-[^0-9]"}) {
    EXPECT_TRUE(treats_digits_alike(pattern)) << pattern;
  }
  for (const char* pattern :
       {"[1-9]", "0-9", R"((\d)\1)", "[+-0-9]", R"(\x31)", R"(\Q{3}\E)", "[]0-9]5", R"((\d)(?P=a))"}) {
    EXPECT_FALSE(treats_digits_alike(pattern)) << pattern;
  }
}

TEST(ShapeMemo, NeverChangesAnAnswer) {
  const std::vector<std::string> pieces = {"[", "]", "^", "-", "0-9", "0", "5", "9", "\\d", "\\", "{2}",   "{",
                                           "}", "(", ")", "+", "*",   "/", ":", "a", ".",   "|",  "[0-9]", "?"};
  constexpr std::string_view kCharacters = "0123456789059a-/:{}";
  std::mt19937 random(4);
  int taken = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string pattern;
    for (auto count = 1 + (random() % 6); count > 0; --count) pattern += pieces[random() % pieces.size()];
    std::optional<Regex> regex;
    try {
      regex.emplace(pattern, Regex::Extent::kAnywhere);
    } catch (const Error&) {
      continue;
    }
    if (!treats_digits_alike(pattern)) continue;
    ++taken;
    ShapeMemo<Regex::Outcome> memo;
    std::string text(random() % 4 == 0 ? random() % 40 : random() % 5, 'a');
    for (int sample = 0; sample < 300 && !text.empty(); ++sample) {
      text[random() % text.size()] = kCharacters[random() % kCharacters.size()];
      ASSERT_EQ(memo.answer(text, [&] { return regex->search(text); }), regex->search(text))
          << pattern << " on " << text;
    }
  }
  EXPECT_GT(taken, 300);
}

}  // namespace
}  // namespace weir
