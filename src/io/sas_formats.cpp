#include "io/sas_formats.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/date.hpp"
#include "base/text.hpp"

namespace weir {
namespace {

struct Family {
  SasKind kind;
  const char* names;  ///< An extended shell pattern. `???df` starts the formats of a language, as in DEUDFDD.
};

constexpr auto kFamilies = std::to_array<Family>({
    {SasKind::kDate,
     "@(date|day|downame|julday|julian|pdjul[gi]|monname|month|monyy|qtr?(r)|year|yymon|yyqz|weekday|"
     "@(ddmmyy|mmddyy|yymmdd)?([bcdnps])|@(mmyy|yymm|yyq|yyqr)?([cdnps])|@(week|word)dat[ex]|?(yy)week[uvw]|"
     "@([be]|is|nd)8601da|nldate*|???df@(dd|de|dn|dwn|mn|my|wdx|wkx)|?(j)nengo|minguo|hdate|hebdate)"},
    {SasKind::kDateTime,
     "@(datetime|dateampm|mdyampm|dt@(date|monyy|wkdatx|year|yyqc|weekv)|@([be]|is|nd)8601@(d[nt]|lx)|nldatm*|"
     "???dfdt)"},
    {SasKind::kInstant, "@([be]|is|nd)8601d[xz]"},
    {SasKind::kTime, "@(time|timeampm|tod|hhmm|hour|mmss|@([be]|is|nd)8601@(t[mxz]|lz)|nltime|nltimap)"},
});

constexpr double kSecondsPerDay = 86'400;
constexpr std::int64_t kMicrosFrom1960To1970 = std::int64_t{3653} * 86'400 * kMicrosPerSecond;
/// Far past any date, and still within 64 bits as microseconds.
constexpr double kMostSeconds = 9e12;

std::int64_t to_micros(double seconds) {
  seconds = std::clamp(seconds, -kMostSeconds, kMostSeconds);
  // Scaling the whole number would round away microseconds that it holds.
  const auto whole = static_cast<std::int64_t>(seconds);
  return (whole * kMicrosPerSecond) + std::llround((seconds - static_cast<double>(whole)) * 1e6);
}

/// As a time of day, but the hours may be negative or pass 23.
Value time_cell(double seconds, std::string& text) {
  constexpr std::int64_t kMicrosPerHour = 3600 * kMicrosPerSecond;
  if (std::abs(seconds) > kMostSeconds) return Value::text(text = fmt::to_string(seconds));
  const std::int64_t micros = to_micros(std::abs(seconds));
  text.clear();
  append_time_of_day(text, micros % kMicrosPerHour);
  return Value::text(text.replace(0, 2, fmt::format("{}{:02}", seconds < 0 ? "-" : "", micros / kMicrosPerHour)));
}

}  // namespace

SasKind sas_kind_of_format(std::string_view format) {
  const std::string name = to_lower(format.substr(0, format.find_last_not_of("0123456789. ") + 1));
  const auto* const found = std::ranges::find_if(
      kFamilies, [&](const Family& family) { return ::fnmatch(family.names, name.c_str(), FNM_EXTMATCH) == 0; });
  return found == kFamilies.end() ? SasKind::kNumber : found->kind;
}

Field sas_field(SasKind kind) {
  switch (kind) {
    case SasKind::kNumber: return {.type = Type::kReal};
    case SasKind::kDate: return {.type = Type::kDate, .date_form = DateForm::kDay};
    case SasKind::kDateTime: return {.type = Type::kDate, .date_form = DateForm::kTime};
    case SasKind::kInstant: return {.type = Type::kDate, .date_form = DateForm::kInstant};
    default: return {};
  }
}

Value sas_cell(double number, SasKind kind, std::string& scratch) {
  if (kind == SasKind::kNumber) return Value::real(number);
  if (kind == SasKind::kTime) return time_cell(number, scratch);
  const double seconds = kind == SasKind::kDate ? std::floor(number) * kSecondsPerDay : number;
  return Value::date(to_micros(seconds) - kMicrosFrom1960To1970);
}

}  // namespace weir
