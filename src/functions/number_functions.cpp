#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/arithmetic.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

using Degrees = std::optional<double>;

/// Kilometres between two points, or -1. `angle` takes the two latitudes and the difference in longitude, in
/// radians.
template <class Angle>
struct Distance {
  double operator()(Degrees lat1, Degrees lon1, Degrees lat2, Degrees lon2) const {
    constexpr double kEarthRadius = 6371;
    constexpr double kRadian = std::numbers::pi / 180;
    if (!lat1 || !lon1 || !lat2 || !lon2) return -1;
    if (std::max(std::abs(*lat1), std::abs(*lat2)) > 90 || std::max(std::abs(*lon1), std::abs(*lon2)) > 180)
      return -1;
    return kEarthRadius * Angle{}(*lat1 * kRadian, *lat2 * kRadian, (*lon2 - *lon1) * kRadian);
  }
};

using ByCosines = decltype([](double a, double b, double across) {
  return std::acos(
      std::clamp((std::sin(a) * std::sin(b)) + (std::cos(a) * std::cos(b) * std::cos(across)), -1.0, 1.0));
});

using ByHaversines = decltype([](double a, double b, double across) {
  const auto haversine = [](double angle) { return std::pow(std::sin(angle / 2), 2); };
  return 2 *
         std::asin(std::min(1.0, std::sqrt(haversine(b - a) + (std::cos(a) * std::cos(b) * haversine(across)))));
});

Value power(double base, double exponent) {
  // Repeated multiplication keeps the decimal answer: 1.1 squared is 1.21.
  constexpr double kMostMultiplications = 15;
  double result = std::pow(base, exponent);
  if (exponent > 1 && exponent <= kMostMultiplications && exponent == std::floor(exponent)) {
    result = base;
    for (int done = 1; done < exponent; ++done) result = multiply_reals(result, base);
  }
  return std::isfinite(result) ? Value::real(result) : Value{};
}

}  // namespace

void add_number_functions(Family family) {
  family.add({"abs", "number", "The number without its sign.", {{"abs(-6.5)", "6.5"}}},
             [](Context& context, Number n) -> Number { return absolute(n, *context.arena); });
  family.add(
      {"ceil", "number", "Rounds up to a whole number.", {{"ceil(-4.9)", "-4"}}},
      [](Context& context, Number n) -> Number { return round_number(n, 0, Rounding::kUp, *context.arena); });
  family.add(
      {"floor", "number", "Rounds down to a whole number.", {{"floor(-1.5)", "-2"}}},
      [](Context& context, Number n) -> Number { return round_number(n, 0, Rounding::kDown, *context.arena); });
  family.add({"round",
              "number [, places]",
              "Rounds to `places` decimals, halves away from zero. Negative places round left of the point.",
              {{"round(2.675, 2)", "2.68"}, {"round(1250, -2)", "1300"}},
              {Value::integer(0)}},
             [](Context& context, Number n, std::int64_t places) -> Number {
               return round_number(n, places, Rounding::kHalfAwayFromZero, *context.arena);
             });
  family.add({"pow",
              "base, exponent",
              "`base` to the power of `exponent`, or NULL if that is no finite number.",
              {{"pow(1.1, 2)", "1.21"}, {"pow(-1, 0.5)", "null"}}},
             [](double base, double exponent) -> Typed<Type::kReal> { return power(base, exponent); });
  family.add<Distance<ByHaversines>>(
      {"geodistance_haversine",
       "lat1, lon1, lat2, lon2",
       "Kilometres between two points given in degrees; -1 if one is NULL or off the globe.",
       {{"round(geodistance_haversine(0, 0, 0, 90))", "10008"}}});
  family.add<Distance<ByCosines>>({"geodistance_cosine",
                                   "lat1, lon1, lat2, lon2",
                                   "The same by the law of cosines, which is less exact over short distances.",
                                   {{"geodistance_cosine(91, 0, 0, 0)", "-1"}}});
}

}  // namespace weir
