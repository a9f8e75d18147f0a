#include "io/sort_rows.hpp"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <fmt/format.h>

#include <bit>

#include "base/error.hpp"
#include "io/adbc.hpp"
#include "io/arrow_status.hpp"
#include "io/pulled_batches.hpp"
#include "table/cell.hpp"

// DuckDB is given two columns of bytes, a key and the packed row, so that no cell changes on the way.

namespace weir {
namespace {

void append_ordinal(std::string& key, std::int64_t n) {
  const std::uint64_t ordered = std::byteswap(static_cast<std::uint64_t>(n) ^ (std::uint64_t{1} << 63));
  key.append(reinterpret_cast<const char*>(&ordered), sizeof ordered);
}

void reverse_order(std::string& key, std::size_t from) {
  for (std::size_t at = from; at < key.size(); ++at) key[at] = static_cast<char>(~key[at]);
}

/// Appends bytes that sort as the value does, and that are no prefix of another value's.
void append_sortable(std::string& key, Value value) {
  if (value.is_null() || is_boolean(value.tag)) {
    key += value.is_null() ? 'a' : (value.is_true() ? 'c' : 'b');
  } else if (value.tag == Tag::kDate) {
    append_ordinal(key += 'g', value.as_date());
  } else if (value.tag == Tag::kText) {
    // No byte of UTF-8 is 0xFF, so adding one leaves 0 free to end the text.
    key += 'h';
    for (const char byte : value.as_text()) key += static_cast<char>(byte + 1);
    key += '\0';
  } else {
    const bool is_infinite = value.tag == Tag::kReal && std::isinf(value.as_real());
    const Digits number = is_infinite ? Digits{value.as_real() < 0, "1", INT32_MAX} : Digits::of(value);
    key += number.digits.empty() ? 'e' : (number.negative ? 'd' : 'f');
    const std::size_t magnitude = key.size();
    append_ordinal(key, std::ssize(number.digits) + number.exponent);
    key.append(number.digits) += '\0';
    if (number.negative) reverse_order(key, magnitude);
  }
}

class KeyedRows {
 public:
  KeyedRows(const Source& table, const std::vector<SortColumn>& order, const Resources& resources)
      : cursor(table, {.columns = table.all_columns(), .stop_at_malformed = true}, resources),
        order_(&order),
        columns_(table.all_columns()) {
    for (const SortColumn& by : order) readers_.emplace_back(table.field(by.column));
  }

  std::shared_ptr<arrow::RecordBatch> next() {
    const Batch* const batch = cursor.next();
    if (batch == nullptr) return nullptr;
    arrow::LargeBinaryBuilder keys;
    arrow::LargeBinaryBuilder rows;
    for (std::size_t row = 0; row < batch->size; ++row) {
      require(keys.Append(key_of(*batch, row)));
      packed_.clear();
      packed_.add(*batch, columns_, row);
      require(rows.Append(packed_.bytes.view()));
    }
    return arrow::RecordBatch::Make(schema, static_cast<std::int64_t>(batch->size),
                                    {require(keys.Finish()), require(rows.Finish())});
  }

  Cursor cursor;
  std::shared_ptr<arrow::Schema> schema =
      arrow::schema({{"key", arrow::large_binary()}, {"cells", arrow::large_binary()}});

 private:
  /// It ends in the row's position.
  const std::string& key_of(const Batch& batch, std::size_t row) {
    key_.clear();
    arena_.clear();
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      const Value value = readers_[i].meaning(batch.columns[(*order_)[i].column][row], arena_);
      if (value.tag == Tag::kError) throw Error(std::string(value.as_text()));
      const std::size_t start = key_.size();
      append_sortable(key_, value);
      if ((*order_)[i].descends) reverse_order(key_, start);
    }
    append_ordinal(key_, static_cast<std::int64_t>(batch.first_row + row));
    return key_;
  }

  const std::vector<SortColumn>* order_;
  std::vector<std::size_t> columns_;
  std::vector<CellReader> readers_;
  std::string key_;
  RowBlock packed_;
  Arena arena_;
};

}  // namespace

ReadSummary sort_rows(const Source& table, const std::vector<SortColumn>& order, bool first_only,
                      const Resources& resources, Sink& sink) try {
  AdbcSession database = AdbcSession::duckdb(resources);
  KeyedRows keyed(table, order, resources);
  const auto unsorted = std::make_shared<PulledBatches>(keyed.schema, [&] { return keyed.next(); });
  database.ingest("unsorted", unsorted);
  unsorted->rethrow();

  RowBuffer out(&sink);
  std::string last_key;
  std::uint64_t rows_sorted = 0;
  const auto sorted = database.query("select key, cells from unsorted order by key");
  while (const auto batch = require(sorted->Next())) {
    const auto& keys = dynamic_cast<const arrow::BinaryArray&>(*batch->column(0));
    const auto& rows = dynamic_cast<const arrow::BinaryArray&>(*batch->column(1));
    rows_sorted += static_cast<std::uint64_t>(batch->num_rows());
    for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
      const std::string_view key = keys.GetView(row).substr(0, keys.GetView(row).size() - sizeof(std::int64_t));
      if (first_only && key == last_key) continue;
      last_key = key;
      out.bytes.append(rows.GetView(row));
      out.end_row();
      out.relieve();
    }
  }
  out.flush();
  ReadSummary read = keyed.cursor.summary();
  if (read.rows != rows_sorted) throw ArrowFailure("DuckDB gave back another number of rows");
  return read;
} catch (const ArrowFailure& failure) {
  throw Error(fmt::format("cannot sort {}: {}", table.name(), failure.what()));
}

}  // namespace weir
