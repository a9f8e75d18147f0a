#include "base/arithmetic.hpp"
#include "base/date.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

/// `and` is decided by false, and `or` by true. The right side counts only if the left neither decides nor is a
/// fault.
template <Tag kDecisive>
struct Connective {
  Truth operator()(Truth left, Truth right) const {
    // Bitwise, so that the loop has no branches.
    const bool left_stands = (left.tag == kDecisive) | (left.tag > Tag::kNull);
    const bool right_is_neutral = (right.tag != kDecisive) & (right.tag <= Tag::kTrue);
    return {(left_stands | right_is_neutral) ? left.tag : right.tag};
  }
};

Date moved(Date date, double days) {
  const auto result = add_days(date.as_date(), days);
  return result ? Value::date(*result) : Value{};
}

FunctionInfo arithmetic(Text name, Text arguments, Text summary, std::vector<Example> examples) {
  return {.name = name,
          .arguments = arguments,
          .summary = summary,
          .examples = std::move(examples),
          .typing = Typing::kArithmetic};
}

void add_arithmetic(Family& family) {
  family.add(
      arithmetic("+", "a + b", "Adds numbers, or days to a date. Never joins text. Integer overflow gives NULL.",
                 {{"0.1 + 0.2", "0.3"}, {"1 + '2'", "3"}, {"#2024-02-28# + 1.5", "#2024-02-29 12:00:00#"}}),
      [](Context& context, Number a, Number b) -> Number { return add(a, b, *context.arena); });
  family.add({"+"}, [](Date date, double days) { return moved(date, days); });
  family.add({"+"}, [](double days, Date date) { return moved(date, days); });
  family.add(
      arithmetic("-", "a - b", "Subtracts numbers, or days from a date. Two dates give the days between them.",
                 {{"1200.51 - 1200.50", "0.01"}, {"#2024-03-01# - #2024-02-01#", "29"}}),
      [](Context& context, Number a, Number b) -> Number { return subtract(a, b, *context.arena); });
  family.add({"-"}, [](Date a, Date b) {
    std::int64_t micros = 0;
    const bool overflows = __builtin_sub_overflow(a.as_date(), b.as_date(), &micros);
    return overflows ? day_number(a.as_date()) - day_number(b.as_date())
                     : static_cast<double>(micros) / kMicrosPerDay;
  });
  family.add({"-"}, [](Date date, double days) { return moved(date, -days); });
  family.add(arithmetic(" negate", "", "", {}),
             [](Context& context, Number n) -> Number { return negate(n, *context.arena); });
  family.add(arithmetic("*", "a * b", "Multiplies.", {{"1.1 * 1.1", "1.21"}}),
             [](Context& context, Number a, Number b) -> Number { return multiply(a, b, *context.arena); });
  family.add({"/",
              "a / b",
              "Divides, giving a real. Dividing by zero gives NULL.",
              {{"7 / 2", "3.5"}, {"0.3 / 0.1", "3"}, {"1 / 0", "null"}}},
             [](Number a, Number b) -> Typed<Type::kReal> { return divide(a, b); });
  family.add({"%",
              "a % b",
              "The remainder of whole numbers of any length, with the sign of `a`.",
              {{"-7 % 3", "-1"}, {"3214282912345698765432161182 % 97", "1"}}},
             [](Context& context, Number a, Number b) -> Typed<Type::kInteger> {
               return remainder(a, b, *context.arena);
             });
}

}  // namespace

void add_operators(Family family) {
  add_arithmetic(family);
  family.add({"&",
              "a & b",
              "Joins two values as text. NULL counts as empty, unless both are NULL.",
              {{"'lot ' & 4 + 5", "'lot 9'"}, {"null & 'x'", "'x'"}}},
             [](Context& context, std::optional<Text> a, std::optional<Text> b) -> Typed<Type::kString> {
               if (!a || !b) return Binding<std::optional<Text>>::put(a ? a : b);
               if (a->size() + b->size() > kLongestText) return Value::error(kTextTooLong);
               char* const start = context.arena->allocate(a->size() + b->size());
               return Value::text({start, copy_bytes(copy_bytes(start, *a), *b)});
             });
  family.add<Connective<Tag::kFalse>>(
      {"and",
       "a and b",
       "False if either side is, else NULL if either is. Stops at a false left side.",
       {{"null and false", "false"}, {"null and true", "null"}}});
  family.add<Connective<Tag::kTrue>>({"or",
                                      "a or b",
                                      "True if either side is, else NULL if either is. Stops at a true left side.",
                                      {{"null or true", "true"}, {"null or false", "null"}}});
  family.add(
      {"not",
       "not a",
       "The opposite; NULL stays NULL. It binds less tightly than a comparison.",
       {{"not 1 == 2", "true"}}},
      [](Truth a) {
        return Truth{static_cast<Tag>(static_cast<unsigned>(a.tag) ^ static_cast<unsigned>(is_boolean(a.tag)))};
      });
}

}  // namespace weir
