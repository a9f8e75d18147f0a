#include "profile/inspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "table/cell.hpp"

namespace weir {
namespace {

std::string storage_of(const Field& field) {
  static constexpr std::array kDateForms = {"date", "timestamp", "UTC timestamp"};
  if (field.is_binary) return "bytes";
  if (field.type == Type::kString) return "text";
  if (field.type == Type::kDate) return kDateForms.at(static_cast<std::size_t>(field.date_form));
  if (field.precision > 0) return fmt::format("decimal({}, {})", field.precision, field.scale);
  return std::string(type_name(field.type));
}

ColumnReading reading_of(const Field& field) {
  static constexpr std::array kMarks = {"point", "comma", "open"};
  static constexpr std::array kOrders = {"month first", "day first", "open"};
  ColumnReading reading{.name = field.name,
                        .kind = std::string(field.kind_name()),
                        .storage = storage_of(field),
                        .is_blank = field.is_blank};
  if (!field.is_kept_as_text()) return reading;
  if (is_numeric(field.kind)) reading.decimal_mark = kMarks.at(static_cast<std::size_t>(field.decimal_mark));
  if (field.kind != Type::kDate) return reading;
  if (!field.date_pattern.empty()) {
    reading.date_order = field.date_pattern;
  } else if (field.has_ordered_dates) {
    reading.date_order = kOrders.at(static_cast<std::size_t>(field.date_order()));
  }
  return reading;
}

void add_examples(const Column& cells, std::size_t rows, const Field& field, std::vector<std::string>& examples) {
  constexpr std::size_t kMostExamples = 3;
  for (std::size_t row = 0; row < rows && examples.size() < kMostExamples; ++row) {
    if (cells[row].is_null()) continue;
    if (std::string text = cell_text(cells[row], field); !std::ranges::contains(examples, text))
      examples.push_back(std::move(text));
  }
}

}  // namespace

Inspection inspect_table(const Source& table) {
  constexpr std::uint64_t kRowsRead = 1000;
  Inspection inspection{.name = table.name(), .rows = table.known_rows(), .findings = table.findings()};
  const std::vector<std::size_t> columns = table.all_columns();
  for (const std::size_t column : columns) inspection.columns.push_back(reading_of(table.field(column)));
  Cursor cursor(table, {.columns = columns});
  for (std::uint64_t rows = 0; rows <= kRowsRead;) {
    const Batch* const batch = cursor.next();
    if (batch == nullptr) {
      inspection.rows = rows;
      break;
    }
    for (const std::size_t column : columns) {
      add_examples(batch->columns[column], std::min(batch->size, kRowsRead - rows), table.field(column),
                   inspection.columns[column].examples);
    }
    rows += batch->size;
  }
  return inspection;
}

}  // namespace weir
