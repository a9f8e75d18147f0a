#include "base/allowance.hpp"

#include <fmt/format.h>

#include "base/arithmetic.hpp"
#include "base/error.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace weir {

Allowance Allowance::parse(std::string_view text) {
  std::string_view digits = trim(text);
  const bool is_percentage = digits.ends_with('%');
  const Value number = parse_number(digits.substr(0, digits.size() - (is_percentage ? 1 : 0)));
  const double amount = number.is_null() ? -1 : to_double(number);
  if (amount < 0 || (is_percentage ? amount > 100 : number.tag != Tag::kInteger)) {
    throw Error(fmt::format("`{}` is not a number of rows or a percentage", text), "write it like 10 or 0.5%");
  }
  return {amount, is_percentage};
}

bool Allowance::covers(std::uint64_t bad, std::uint64_t total) const {
  return is_percentage ? static_cast<double>(bad) * 100 <= multiply_reals(amount, static_cast<double>(total))
                       : static_cast<double>(bad) <= amount;
}

std::string Allowance::text() const { return fmt::format("{}{}", amount, is_percentage ? "%" : ""); }

}  // namespace weir
