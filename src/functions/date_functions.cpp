#include <string>

#include "base/date.hpp"
#include "base/date_spelling.hpp"
#include "base/error.hpp"
#include "functions/families.hpp"

namespace weir {
namespace {

template <int Civil::* kPart>
struct DatePart {
  std::int64_t operator()(Date date) const { return Civil::of(date.as_date()).*kPart; }
};

class IsDateInFormat {
 public:
  explicit IsDateInFormat(const CallSite& site) {
    // A format in another tool's notation would otherwise fail every row.
    const Value format = site.constants[1].value_or(Value{});
    const Text text = format.as_text();
    if (format.tag == Tag::kText &&
        (text.contains('%') || text.contains("yy") || text.contains("dd") || text.contains("HH"))) {
      throw Error("this is not a date format",
                  "use YYYY, YY, MMMM, MMM, MM, DD, hh, mm, ss and ms, as in 'YYYY-MM-DD hh:mm'");
    }
  }

  bool operator()(Text text, Text format) const { return parse_date_exactly(text, format).has_value(); }
};

}  // namespace

void add_date_functions(Family family) {
  family.add({.name = "today",
              .summary = "The local date and time. In a rule it is the same for the whole run.",
              .examples = {{"today() > #2020-01-01#", "true"}},
              .reach = Reach::kVolatile},
             []() -> Date { return Value::date(utc_to_local(now_in_utc())); });
  family.add({.name = "todaygmt",
              .summary = "The date and time in UTC.",
              .examples = {{"abs(todaygmt() - today()) < 1", "true"}},
              .reach = Reach::kVolatile},
             []() -> Date { return Value::date(now_in_utc()); });
  family.add<DatePart<&Civil::year>>({"year", "date", "The year.", {{"year(#2024-03-01#)", "2024"}}});
  family.add<DatePart<&Civil::month>>({"month", "date", "The month, 1 to 12.", {{"month('2024-03-01')", "3"}}});
  family.add<DatePart<&Civil::day>>({"day", "date", "The day of the month.", {{"day(#2024-03-01# - 1)", "29"}}});
  family.add(
      {"formatdate",
       "date, format",
       "Replaces `YYYY`, `YY`, `MMMM`, `MMM`, `MM`, `DD`, `hh`, `mm`, `ss` and `ms` in the format, and copies the rest.",
       {{"formatdate(#2022-09-15 17:04#, 'DD MMM YYYY, hh:mm')", "'15 Sep 2022, 17:04'"}}},
      [](Context& context, Date date, Text format) {
        thread_local std::string text;
        text.clear();
        append_date(text, date.as_date(), format);
        return context.arena->copy(text);
      });
  family.add<IsDateInFormat>(
      {"isdate",
       "text [, format]",
       "True if the text is a real date written exactly in that `formatdate` format or, without one, in any spelling that `todate` reads.",
       {{"isdate('29/02/2024', 'DD/MM/YYYY')", "true"},
        {"isdate('29/02/2023', 'DD/MM/YYYY')", "false"},
        {"isdate('1 March 2024')", "true"}}});
  family.add({"isdate"}, [](Text text) { return read_date_spelling(text).preferred().has_value(); });
}

}  // namespace weir
