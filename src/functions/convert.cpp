#include "functions/convert.hpp"

#include <string>

#include "base/date.hpp"
#include "base/date_spelling.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

constexpr Value kUnreadable = Value::of(Tag::kUnreadable);

Value or_unreadable(Value value) { return value.is_null() ? kUnreadable : value; }

Value to_number(Value value) {
  if (is_number(value.tag)) return value;
  if (is_boolean(value.tag)) return Value::integer(value.is_true() ? 1 : 0);
  return value.tag == Tag::kDate ? Value::real(day_number(value.as_date()))
                                 : or_unreadable(parse_number(value.as_text()));
}

Value to_boolean(Value value) {
  if (is_boolean(value.tag)) return value;
  if (is_number(value.tag)) return Value::boolean(compare_numbers(value, Value::integer(0)) != 0);
  return value.tag == Tag::kText ? or_unreadable(parse_boolean(value.as_text())) : kUnreadable;
}

Value to_date(Value value) {
  std::optional<std::int64_t> date;
  if (value.tag == Tag::kDate) return value;
  if (value.tag == Tag::kText) date = read_date_spelling(value.as_text()).preferred();
  if (is_number(value.tag)) {
    // No day number has eight digits, and 20240131 should mean in a typed file what it means in a text file.
    const double days = to_double(value);
    const auto packed = static_cast<int>(days >= 1e7 && days < 1e8 ? days : 0);
    date = packed == days && packed != 0 ? Civil{packed / 10000, packed / 100 % 100, packed % 100}.date()
                                         : from_day_number(days);
  }
  return date ? Value::date(*date) : kUnreadable;
}

Value to_text(Value value, Arena& arena) {
  if (value.tag == Tag::kText) return value;
  if (is_boolean(value.tag)) return Value::text(value.is_true() ? "true" : "false");
  thread_local std::string text;
  text.clear();
  if (value.tag == Tag::kDate) {
    append_date(text, value.as_date(), "YYYY/MM/DD hh:mm:ss");
  } else {
    append_rounded_number(text, value);
  }
  return Value::text(arena.copy(text));
}

}  // namespace

Value convert(Value value, Type type, Arena& arena) {
  if (value.is_null()) return {};
  if (is_fault(value.tag) || type == Type::kAny) return value;
  if (type == Type::kString) return to_text(value, arena);
  if (value.tag == Tag::kText && trim(value.as_text()).empty()) return {};
  if (type == Type::kBoolean) return to_boolean(value);
  if (type == Type::kDate) return to_date(value);
  const Value number = to_number(value);
  if (type == Type::kNumber || !is_number(number.tag)) return number;
  if (type == Type::kReal) return Value::real(to_double(number));
  const auto whole = truncate_number(number);
  return whole ? Value::integer(*whole) : kUnreadable;
}

Type type_of(Value value) {
  switch (value.tag) {
    case Tag::kFalse:
    case Tag::kTrue: return Type::kBoolean;
    case Tag::kInteger: return Type::kInteger;
    case Tag::kReal: return Type::kReal;
    case Tag::kDecimal: return Type::kNumber;
    case Tag::kDate: return Type::kDate;
    case Tag::kText: return Type::kString;
    case Tag::kObject: return Type::kObject;
    default: return Type::kNull;
  }
}

Type comparison_type(Type a, Type b) {
  if (a == b || b == Type::kNull) return a;
  if (a == Type::kNull) return b;
  for (const Type strongest : {Type::kAny, Type::kBoolean}) {
    if (a == strongest || b == strongest) return strongest;
  }
  return is_numeric(a) || is_numeric(b) ? Type::kNumber : Type::kDate;
}

std::optional<std::weak_ordering> compare_values(Value a, Value b, Arena& arena) {
  if (a.tag != b.tag) {
    const Type type = comparison_type(type_of(a), type_of(b));
    a = convert(a, type, arena);
    b = convert(b, type, arena);
  }
  if (is_number(a.tag) && is_number(b.tag)) return compare_numbers(a, b);
  if (is_boolean(a.tag) && is_boolean(b.tag)) return a.tag <=> b.tag;
  if (a.tag == Tag::kText && b.tag == Tag::kText) return a.as_text() <=> b.as_text();
  if (a.tag == Tag::kDate && b.tag == Tag::kDate) return a.as_date() <=> b.as_date();
  return std::nullopt;
}

}  // namespace weir
