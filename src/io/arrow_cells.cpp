#include "io/arrow_cells.hpp"

#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/util/float16.h>
#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "io/arrow_status.hpp"
#include "io/json_text.hpp"
#include "io/typed_cells.hpp"

namespace weir {
namespace {

using Id = arrow::Type;

template <class T, class From>
const T& as(const From& object) {
  return static_cast<const T&>(object);
}

bool is_uuid(const arrow::DataType& type) {
  return type.id() == Id::EXTENSION && as<arrow::ExtensionType>(type).extension_name() == "arrow.uuid";
}

std::int64_t ticks_per_second(arrow::TimeUnit::type unit) {
  return std::array<std::int64_t, 4>{1, 1000, 1'000'000, 1'000'000'000}.at(static_cast<std::size_t>(unit));
}

Field field_of_type(const arrow::DataType& type) {
  const Id::type id = type.id();
  if (id == Id::DICTIONARY) return field_of_type(*as<arrow::DictionaryType>(type).value_type());
  if (id == Id::EXTENSION && !is_uuid(type)) return field_of_type(*as<arrow::ExtensionType>(type).storage_type());
  if (id == Id::BOOL) return {.type = Type::kBoolean};
  if (id == Id::UINT64) return {.type = Type::kNumber, .precision = 20};
  if (arrow::is_integer(id) || id == Id::DURATION) return {.type = Type::kInteger};
  if (arrow::is_floating(id)) return {.type = Type::kReal};
  if (arrow::is_decimal(id))
    return {.type = Type::kNumber,
            .precision = as<arrow::DecimalType>(type).precision(),
            .scale = as<arrow::DecimalType>(type).scale()};
  if (id == Id::DATE32 || id == Id::DATE64) return {.type = Type::kDate, .date_form = DateForm::kDay};
  if (id == Id::TIMESTAMP)
    return {.type = Type::kDate,
            .date_form = as<arrow::TimestampType>(type).timezone().empty() ? DateForm::kTime : DateForm::kInstant};
  return {.is_binary =
              id == Id::BINARY || id == Id::LARGE_BINARY || id == Id::BINARY_VIEW || id == Id::FIXED_SIZE_BINARY,
          .tells_empty = true};
}

void append_json(std::string& out, const arrow::Array& array, std::int64_t at, Arena& arena);

template <class List>
void append_json_list(std::string& out, const List& list, std::int64_t at, Arena& arena) {
  out += '[';
  for (std::int64_t i = 0; i < list.value_length(at); ++i) {
    if (i > 0) out += ',';
    append_json(out, *list.values(), list.value_offset(at) + i, arena);
  }
  out += ']';
}

Value read_one(const arrow::Array& array, std::int64_t at, Arena& arena) {
  Tag tag{};
  Value value;
  read_array(array, at, 1, {&tag, &value.bits, &value.size}, arena);
  return {value.bits, value.size, tag};
}

void append_json_object(std::string& out, const arrow::Array& array, std::int64_t at, Arena& arena) {
  auto add_member = [&, first = true](std::string_view key, const arrow::Array& values,
                                      std::int64_t index) mutable {
    if (!std::exchange(first, false)) out += ',';
    append_json_string(out, key);
    out += ':';
    append_json(out, values, index, arena);
  };
  out += '{';
  if (array.type_id() == Id::STRUCT) {
    for (int i = 0; i < array.num_fields(); ++i)
      add_member(array.type()->field(i)->name(), *as<arrow::StructArray>(array).field(i), at);
  } else {
    const auto& map = as<arrow::MapArray>(array);
    for (std::int64_t entry = map.value_offset(at); entry < map.value_offset(at + 1); ++entry) {
      add_member(cell_text(read_one(*map.keys(), entry, arena), field_of_type(*map.keys()->type())), *map.items(),
                 entry);
    }
  }
  out += '}';
}

void append_json(std::string& out, const arrow::Array& array, std::int64_t at, Arena& arena) {
  switch (array.IsNull(at) ? Id::NA : array.type_id()) {
    case Id::LIST: return append_json_list(out, as<arrow::ListArray>(array), at, arena);
    case Id::LARGE_LIST: return append_json_list(out, as<arrow::LargeListArray>(array), at, arena);
    case Id::LIST_VIEW: return append_json_list(out, as<arrow::ListViewArray>(array), at, arena);
    case Id::LARGE_LIST_VIEW: return append_json_list(out, as<arrow::LargeListViewArray>(array), at, arena);
    case Id::FIXED_SIZE_LIST: return append_json_list(out, as<arrow::FixedSizeListArray>(array), at, arena);
    case Id::STRUCT:
    case Id::MAP: return append_json_object(out, array, at, arena);
    default: return append_json_value(out, read_one(array, at, arena), field_of_type(*array.type()));
  }
}

/// Reads one range of one array.
struct Range {
  const arrow::Array& array;
  std::int64_t offset;
  std::size_t count;
  Cells cells;
  Arena& arena;

  template <class Convert>
  void each(Convert convert) const {
    const bool has_nulls = array.data()->MayHaveLogicalNulls();
    for (std::size_t row = 0; row < count; ++row) {
      const std::int64_t at = offset + static_cast<std::int64_t>(row);
      cells.set(row, has_nulls && array.IsNull(at) ? Value{} : convert(at));
    }
  }

  template <class T, class Convert>
  void each_number(Convert convert) const {
    each([&, values = array.data()->GetValues<T>(1)](std::int64_t at) { return convert(values[at]); });
  }

  template <class Array, class Convert>
  void each_view(Convert convert) const {
    each([&](std::int64_t at) { return convert(as<Array>(array).GetView(at)); });
  }

  /// `write(text, at)` spells a value.
  template <class Write>
  void each_spelled(Write write) const {
    std::string text;
    each([&](std::int64_t at) {
      text.clear();
      write(text, at);
      return text_cell(arena.copy(text));
    });
  }

  template <class T>
  void times_of_day() const {
    const std::int64_t per_second = ticks_per_second(as<arrow::TimeType>(*array.type()).unit());
    each_spelled([&](std::string& text, std::int64_t at) {
      append_time_of_day(text,
                         timestamp_cell(std::max<T>(array.data()->GetValues<T>(1)[at], 0), per_second).as_date());
    });
  }

  [[nodiscard]] bool read_numbers() const {
    switch (array.type_id()) {
      case Id::INT8: each_number<std::int8_t>(Value::integer); return true;
      case Id::INT16: each_number<std::int16_t>(Value::integer); return true;
      case Id::INT32: each_number<std::int32_t>(Value::integer); return true;
      case Id::DURATION:
      case Id::INT64: each_number<std::int64_t>(Value::integer); return true;
      case Id::UINT8: each_number<std::uint8_t>(Value::integer); return true;
      case Id::UINT16: each_number<std::uint16_t>(Value::integer); return true;
      case Id::UINT32: each_number<std::uint32_t>(Value::integer); return true;
      case Id::UINT64:
        each_number<std::uint64_t>([&](std::uint64_t n) {
          return n <= INT64_MAX ? Value::integer(static_cast<std::int64_t>(n))
                                : arena.keep(parse_number(std::to_string(n)));
        });
        return true;
      case Id::HALF_FLOAT:
        each_number<std::uint16_t>(
            [](std::uint16_t bits) { return real_cell(arrow::util::Float16::FromBits(bits).ToDouble()); });
        return true;
      case Id::FLOAT: each_number<float>([](float x) { return real_cell(widen_float(x)); }); return true;
      case Id::DOUBLE: each_number<double>(real_cell); return true;
      default: break;
    }
    if (!arrow::is_decimal(array.type_id())) return false;
    each_view<arrow::FixedSizeBinaryArray>(
        [&, scale = as<arrow::DecimalType>(*array.type()).scale()](std::string_view little_endian) {
          std::array<char, 32> units{};
          std::ranges::reverse_copy(little_endian, units.begin());
          return decimal_cell({units.data(), little_endian.size()}, scale, arena);
        });
    return true;
  }

  [[nodiscard]] bool read_text() const {
    const auto text = [](std::string_view bytes) {
      if (!is_ascii(bytes) && find_invalid_utf8(bytes)) throw ArrowFailure("some text is not valid UTF-8");
      return text_cell(bytes);
    };
    const auto binary = [&](std::string_view bytes) { return binary_cell(bytes, arena); };
    switch (array.type_id()) {
      case Id::STRING: each_view<arrow::StringArray>(text); return true;
      case Id::LARGE_STRING: each_view<arrow::LargeStringArray>(text); return true;
      case Id::STRING_VIEW: each_view<arrow::StringViewArray>(text); return true;
      case Id::BINARY: each_view<arrow::BinaryArray>(binary); return true;
      case Id::LARGE_BINARY: each_view<arrow::LargeBinaryArray>(binary); return true;
      case Id::BINARY_VIEW: each_view<arrow::BinaryViewArray>(binary); return true;
      case Id::FIXED_SIZE_BINARY: each_view<arrow::FixedSizeBinaryArray>(binary); return true;
      default: return false;
    }
  }

  void read_uuids() const {
    const auto& storage = as<arrow::FixedSizeBinaryArray>(*as<arrow::ExtensionArray>(array).storage());
    each_spelled([&](std::string& text, std::int64_t at) {
      for (const char byte : storage.GetView(at)) {
        if (text.size() == 8 || text.size() == 13 || text.size() == 18 || text.size() == 23) text += '-';
        text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
      }
    });
  }

  void read() const {
    if (read_numbers() || read_text()) return;
    if (is_uuid(*array.type())) return read_uuids();
    switch (array.type_id()) {
      case Id::BOOL:
        return each([&](std::int64_t at) { return Value::boolean(as<arrow::BooleanArray>(array).Value(at)); });
      case Id::DATE32: return each_number<std::int32_t>(day_cell);
      case Id::DATE64:
        return each_number<std::int64_t>(
            [](std::int64_t milliseconds) { return timestamp_cell(milliseconds, 1000); });
      case Id::TIMESTAMP:
        return each_number<std::int64_t>(
            [per_second = ticks_per_second(as<arrow::TimestampType>(*array.type()).unit())](std::int64_t ticks) {
              return timestamp_cell(ticks, per_second);
            });
      case Id::TIME32: return times_of_day<std::int32_t>();
      case Id::TIME64: return times_of_day<std::int64_t>();
      case Id::EXTENSION:
        return read_array(*as<arrow::ExtensionArray>(array).storage(), offset, count, cells, arena);
      case Id::DICTIONARY:
        return each([&, &coded = as<arrow::DictionaryArray>(array)](std::int64_t at) {
          return read_one(*coded.dictionary(), coded.GetValueIndex(at), arena);
        });
      default: break;
    }
    const bool is_nested = arrow::is_list_like(array.type_id()) || arrow::is_list_view(array.type_id()) ||
                           array.type_id() == Id::STRUCT;
    each_spelled([&](std::string& text, std::int64_t at) {
      if (is_nested) return append_json(text, array, at, arena);
      text = require(array.GetScalar(at))->ToString();
    });
  }
};

}  // namespace

Field field_of(const arrow::Field& field) {
  Field result = field_of_type(*field.type());
  result.name = field.name();
  if (find_invalid_utf8(result.name)) throw ArrowFailure("a column's name is not valid UTF-8");
  return result;
}

void read_array(const arrow::Array& array, std::int64_t offset, std::size_t count, Cells cells, Arena& arena) {
  Range{array, offset, count, cells, arena}.read();
}

}  // namespace weir
