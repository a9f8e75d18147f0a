#include <fmt/format.h>
#include <gtest/gtest.h>

#include <chrono>
#include <random>

#include "base/arithmetic.hpp"
#include "base/date.hpp"
#include "base/number.hpp"

namespace weir {
namespace {

std::string cents(std::int64_t amount) {
  return fmt::format("{}{}.{:02}", amount < 0 ? "-" : "", std::abs(amount) / 100, std::abs(amount) % 100);
}

TEST(Numbers, ShortSpellingsReadAsTheGeneralParserReadsThem) {
  constexpr std::string_view kCharacters = "01234567890123456789..-+e /:\xC3";
  std::mt19937 random(1);
  for (int round = 0; round < 300'000; ++round) {
    std::string text(1 + (random() % 10), ' ');
    for (char& c : text) c = kCharacters[random() % kCharacters.size()];
    const std::string padded = std::string(20, ' ') + text;
    const Value quick = parse_number(text);
    const Value general = parse_number(padded);
    ASSERT_EQ(static_cast<int>(quick.tag), static_cast<int>(general.tag)) << text;
    ASSERT_TRUE(quick.is_null() || compare_numbers(quick, general) == 0) << text;
  }
}

TEST(Numbers, SumsOfAmountsAreTheDecimalAnswer) {
  std::mt19937_64 random(2);
  Arena arena;
  const auto amount = [&] {
    return (static_cast<std::int64_t>(random() % 400'000'000'000'000) - 200'000'000'000'000) >> (random() % 48);
  };
  for (int round = 0; round < 100'000; ++round) {
    const std::int64_t a = amount();
    const std::int64_t b = amount();
    const std::array texts{cents(a), cents(b), cents(a + b)};
    const Value sum = add(parse_number(texts[0]), parse_number(texts[1]), arena);
    ASSERT_TRUE(compare_numbers(sum, parse_number(texts[2])) == 0) << texts[0] << " + " << texts[1];
  }
}

TEST(Dates, TheCalendarIsTheStandardLibrarys) {
  for (int year = 1; year <= 9999; year += year % 100 < 5 ? 1 : 19) {
    for (int month = 0; month <= 13; ++month) {
      for (const int day : {0, 1, 28, 29, 30, 31, 32}) {
        const auto expected = std::chrono::year(year) / month / day;
        const auto date = Civil{year, month, day}.date();
        ASSERT_EQ(date.has_value(), expected.ok()) << year << '-' << month << '-' << day;
        if (!date) continue;
        ASSERT_EQ(*date, std::chrono::sys_days(expected).time_since_epoch().count() * kMicrosPerDay);
      }
    }
  }
}

}  // namespace
}  // namespace weir
