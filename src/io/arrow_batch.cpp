#include "io/arrow_batch.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>

#include "io/arrow_status.hpp"
#include "io/encoding_sink.hpp"
#include "io/typed_cells.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

std::shared_ptr<arrow::DataType> arrow_type(const Field& field) {
  switch (field.type) {
    case Type::kBoolean: return arrow::boolean();
    case Type::kInteger: return arrow::int64();
    case Type::kReal: return arrow::float64();
    case Type::kNumber:
      return field.precision <= 38 ? arrow::decimal128(field.precision, field.scale)
                                   : arrow::decimal256(field.precision, field.scale);
    case Type::kDate:
      if (field.date_form == DateForm::kDay) return arrow::date32();
      return arrow::timestamp(arrow::TimeUnit::MICRO, field.date_form == DateForm::kInstant ? "UTC" : "");
    default: return field.is_binary ? arrow::binary() : arrow::utf8();
  }
}

template <class Decimal>
Decimal to_decimal(Value number, int scale) {
  if (fits_double(number) && scale >= 0 && scale <= 15) {
    const double units =
        to_double(number) * static_cast<double>(arrow::Decimal64::GetScaleMultiplier(scale).value());
    if (std::abs(units) < 1e15) return Decimal(std::llround(units));
  }
  Digits digits = Digits::of(number);
  digits.exponent += scale;
  return require(Decimal::FromString(digits.text()));
}

class ColumnBuilder {
 public:
  ColumnBuilder(const Field& field, std::int64_t rows)
      : reader_(field), builder_(require(arrow::MakeBuilder(arrow_type(field), arrow::system_memory_pool()))) {
    require(builder_->Reserve(rows));
  }

  void append(Cells cells, std::size_t count) {
    const int scale = reader_.field().scale;
    arena_.clear();
    switch (builder_->type()->id()) {
      case arrow::Type::BOOL:
        return each<arrow::BooleanBuilder>(cells, count, [](Value cell) { return cell.is_true(); });
      case arrow::Type::INT64:
        return each<arrow::Int64Builder>(cells, count, [](Value cell) { return cell.as_integer(); });
      case arrow::Type::DOUBLE:
        for (std::size_t row = 0; row < count; ++row) {
          if (cells[row].is_null() && cells[row].as_text() == "NaN") cells.set(row, Value::real(NAN));
        }
        return each<arrow::DoubleBuilder>(cells, count, to_double);
      case arrow::Type::DECIMAL128:
        return each<arrow::Decimal128Builder>(
            cells, count, [scale](Value cell) { return to_decimal<arrow::Decimal128>(cell, scale); });
      case arrow::Type::DECIMAL256:
        return each<arrow::Decimal256Builder>(
            cells, count, [scale](Value cell) { return to_decimal<arrow::Decimal256>(cell, scale); });
      case arrow::Type::DATE32:
        return each<arrow::Date32Builder>(
            cells, count, [](Value cell) { return static_cast<std::int32_t>(cell.as_date() / kMicrosPerDay); });
      case arrow::Type::TIMESTAMP:
        return each<arrow::TimestampBuilder>(cells, count, [](Value cell) { return cell.as_date(); });
      default: return append_text(cells, count);
    }
  }

  std::shared_ptr<arrow::Array> finish() { return require(builder_->Finish()); }

 private:
  template <class Builder, class Convert>
  void each(Cells cells, std::size_t count, Convert convert) {
    auto& builder = static_cast<Builder&>(*builder_);
    for (std::size_t row = 0; row < count; ++row) {
      if (cells.tags[row] == Tag::kNull) {
        builder.UnsafeAppendNull();
      } else {
        builder.UnsafeAppend(convert(reader_.meaning(cells[row], arena_)));
      }
    }
  }

  void append_text(Cells cells, std::size_t count) {
    const Field& field = reader_.field();
    std::int64_t bytes = 0;
    for (std::size_t row = 0; row < count; ++row) {
      const Value cell = cells[row];
      if (cell.tag != Tag::kText) {
        // An empty string is kept, but not a marker such as NA, which in a column of text would no longer be
        // missing.
        if (cell.is_spelled_null() && cell.size == 0) cells.set(row, Value::text(""));
        if (!cell.is_null()) cells.set(row, Value::text(arena_.copy(cell_text(cell, field))));
      } else if (field.is_binary) {
        cells.set(row, Value::text(cell_bytes(cell.as_text(), arena_)));
      }
      bytes += cells.sizes[row];
    }
    require(static_cast<arrow::BinaryBuilder&>(*builder_).ReserveData(bytes));
    each<arrow::BinaryBuilder>(cells, count, [](Value cell) { return cell.as_text(); });
  }

  CellReader reader_;
  std::unique_ptr<arrow::ArrayBuilder> builder_;
  Arena arena_;
};

}  // namespace

std::shared_ptr<arrow::Schema> arrow_schema(const Schema& schema) {
  arrow::FieldVector fields;
  for (const Field& field : schema) fields.push_back(arrow::field(field.name, arrow_type(field)));
  return arrow::schema(std::move(fields));
}

std::shared_ptr<arrow::RecordBatch> arrow_batch(const Schema& schema, std::span<const RowBlock> rows) {
  std::int64_t count = 0;
  for (const RowBlock& block : rows) count += static_cast<std::int64_t>(block.rows);
  std::vector<ColumnBuilder> builders;
  for (const Field& field : schema) builders.emplace_back(field, count);
  for_each_batch(rows, schema.size(), [&](const Batch& batch) {
    for (std::size_t i = 0; i < builders.size(); ++i) builders[i].append(batch.columns[i].cells, batch.size);
  });
  arrow::ArrayVector arrays;
  for (ColumnBuilder& builder : builders) arrays.push_back(builder.finish());
  return arrow::RecordBatch::Make(arrow_schema(schema), count, std::move(arrays));
}

}  // namespace weir
