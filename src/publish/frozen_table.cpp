#include "publish/frozen_table.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "project/yaml_text.hpp"
#include "table/cell.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

constexpr std::size_t kMostMebibytes = 32;

// The words belong to the stored format, and are in the order of their enums.
const Words kTypes = {"none", "boolean", "integer", "real", "number", "date", "string", "any"};
const Words kMarks = {"point", "comma", "open"};
const Words kOrders = {"month_first", "day_first", "open"};
const Words kDateForms = {"day", "time", "instant"};

/// Text, integers, finite reals, booleans and NULL are JSON's own. The rest are objects with one key.
Json json_of(Value cell) {
  if (is_boolean(cell.tag)) return cell.is_true();
  switch (cell.tag) {
    case Tag::kText: return cell.as_text();
    case Tag::kInteger: return cell.as_integer();
    case Tag::kReal:
      return std::isinf(cell.as_real()) ? Json{{"infinity", cell.as_real() > 0 ? 1 : -1}} : Json(cell.as_real());
    case Tag::kDecimal: return {{"decimal", cell.as_text()}};
    case Tag::kDate: return {{"micros", cell.as_date()}};
    case Tag::kNull: return cell.has_text() ? Json{{"missing", cell.as_text()}} : Json();
    default: throw Error("a cell that cannot be read cannot be published");
  }
}

/// Its text points into `cell`.
Value value_of(const Json& cell) {
  const auto text = [](const Json& json) -> std::string_view { return json.get_ref<const std::string&>(); };
  if (cell.is_null()) return {};
  if (cell.is_boolean()) return Value::boolean(cell.get<bool>());
  if (cell.is_string()) return Value::text(text(cell));
  if (cell.is_number_integer()) return Value::integer(cell.get<std::int64_t>());
  if (cell.is_number()) return Value::real(cell.get<double>());
  if (cell.contains("infinity")) return Value::real(std::copysign(HUGE_VAL, cell["infinity"].get<double>()));
  if (cell.contains("decimal")) return parse_number(text(cell["decimal"]));
  if (cell.contains("micros")) return Value::date(cell["micros"].get<std::int64_t>());
  return Value::missing(text(cell.at("missing")));
}

bool fits(Value cell, Type type) {
  if (cell.is_null() || type == Type::kAny) return true;
  if (is_number(cell.tag)) return type == Type::kInteger ? cell.tag == Tag::kInteger : is_numeric(type);
  if (is_boolean(cell.tag)) return type == Type::kBoolean;
  return type == (cell.tag == Tag::kDate ? Type::kDate : Type::kString);
}

/// A setting is left out where it has the value that read_column() starts from.
std::string write_column(const Field& field) {
  std::string text = fmt::format("{{name: {}", double_quoted(field.name));
  const auto add = [&text](bool is_needed, const char* key, const auto& value) {
    if (is_needed) text += fmt::format(", {}: {}", key, value);
  };
  const DateOrder order = field.type == Type::kString && field.date_order ? field.date_order() : DateOrder::kOpen;
  add(true, "type", kTypes.at(std::to_underlying(field.type)));
  add(field.kind != field.type, "kind", kTypes.at(std::to_underlying(field.kind)));
  add(field.decimal_mark != DecimalMark::kPoint, "decimal", kMarks.at(std::to_underlying(field.decimal_mark)));
  add(order != DateOrder::kOpen, "date_order", kOrders.at(std::to_underlying(order)));
  add(!field.date_pattern.empty(), "date_format", double_quoted(field.date_pattern));
  add(field.date_form != DateForm::kTime, "date_form", kDateForms.at(std::to_underlying(field.date_form)));
  add(field.precision > 0, "precision", field.precision);
  add(field.scale > 0, "scale", field.scale);
  add(field.is_blank, "blank", true);
  add(field.is_binary, "binary", true);
  add(field.tells_empty, "tells_empty", true);
  return text + '}';
}

template <class Enum>
Form word(const Words& words, Enum& into) {
  return form::choice(words, [&into](std::size_t at) { into = static_cast<Enum>(at); });
}

Form digits(int& into) {
  return form::count(0, [&into](std::size_t count) { into = static_cast<int>(count); });
}

Field read_column(const Yaml& column) {
  Field field{.decimal_mark = DecimalMark::kPoint, .date_form = DateForm::kTime};
  DateOrder order = DateOrder::kOpen;
  form::record({{"name", "", form::scalar([&](const Yaml& name) { field.name = name.text; }), kRequired},
                {"type", "", word(kTypes, field.type), kRequired},
                {"kind", "", word(kTypes, field.kind)},
                {"decimal", "", word(kMarks, field.decimal_mark)},
                {"date_order", "", word(kOrders, order)},
                {"date_format", "", form::text(field.date_pattern)},
                {"date_form", "", word(kDateForms, field.date_form)},
                {"precision", "", digits(field.precision)},
                {"scale", "", digits(field.scale)},
                {"blank", "", form::flag(field.is_blank)},
                {"binary", "", form::flag(field.is_binary)},
                {"tells_empty", "", form::flag(field.tells_empty)}})
      .read(column);
  if (column.find("kind") == nullptr) field.kind = field.type;
  field.date_order = [order] { return order; };
  return field;
}

std::shared_ptr<const Source> read_rows(const std::string& name, const Schema& schema, std::string_view lines) {
  auto table = std::make_shared<Spool>(name, schema);
  const std::unique_ptr<Sink> sink = table->sink();
  RowBuffer rows(sink.get());
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    const auto misfit = [&] { return Error(fmt::format("the row {} does not fit", printable(line, 60))); };
    try {
      const Json row = Json::parse(line);
      if (row.size() != schema.size()) throw misfit();
      for (std::size_t column = 0; column < schema.size(); ++column) {
        const Value cell = value_of(row.at(column));
        if (!fits(cell, schema[column].type)) throw misfit();
        rows.add(cell);
      }
    } catch (const Json::exception&) {
      throw misfit();
    }
    rows.end_row();
    rows.relieve();
  }
  rows.flush();
  return table;
}

}  // namespace

FrozenTable freeze_table(const Source& table, const std::vector<std::size_t>& columns,
                         const Resources& resources) {
  FrozenTable frozen{"    columns:\n"};
  for (const Field& field : table.fields(columns)) frozen.yaml += fmt::format("      - {}\n", write_column(field));
  frozen.yaml += "    rows: |\n";
  Cursor cursor(table, {.columns = columns, .stop_at_malformed = true}, resources);
  while (const Batch* const batch = cursor.next()) {
    for (std::size_t row = 0; row < batch->size; ++row) {
      Json cells = Json::array();
      for (const std::size_t column : columns) cells.push_back(json_of(batch->columns[column][row]));
      frozen.yaml += fmt::format("      {}\n", cells.dump());
    }
    frozen.rows += batch->size;
    if (frozen.yaml.size() > kMostMebibytes << 20)
      throw Error(fmt::format("{} is too large to publish: it takes more than {} MiB as text", table.name(),
                              kMostMebibytes),
                  "a version holds a copy of each table that its rules and tests read; use a smaller one");
  }
  return frozen;
}

Keys frozen_table_keys(const std::string& name, std::shared_ptr<const Source>& table) {
  const auto schema = std::make_shared<Schema>();
  return {{"columns", "", form::list({[schema](const Yaml& column) { schema->push_back(read_column(column)); }}),
           kRequired},
          {"rows", "",
           form::scalar([name, schema, &table](const Yaml& rows) { table = read_rows(name, *schema, rows.text); }),
           kRequired}};
}

}  // namespace weir
