#include "table/rows.hpp"

#include <algorithm>
#include <numeric>

namespace weir {

void Bytes::grow(std::size_t count) {
  capacity_ = std::max({size_ + count, capacity_ * 2, std::size_t{256}});
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
  copy_bytes(larger.get(), view());
  data_ = std::move(larger);
}

namespace {

template <class Visit>
void for_each_cell(const Column& column, std::size_t count, Visit visit) {
  const Cells cells = column.cells;
  if (const std::uint32_t* const codes = column.codes) {
    for (std::size_t row = 0; row < count; ++row) visit(row, cells[codes[row]]);
  } else {
    for (std::size_t row = 0; row < count; ++row) visit(row, cells[row]);
  }
}

}  // namespace

// Column by column, so that each loop meets one type of value and its branches can be predicted.
void pack_rows(const Batch& batch, std::span<const std::size_t> columns, Bytes& out,
               std::vector<std::size_t>* starts) {
  thread_local std::vector<std::size_t> positions;
  const std::size_t count = batch.size;
  positions.assign(count + 1, 0);
  std::size_t* const at = positions.data();
  for (const std::size_t column : columns) {
    for_each_cell(batch.columns[column], count,
                  [at](std::size_t row, Value cell) { at[row] += packed_size(cell); });
  }
  std::exclusive_scan(at, at + count + 1, at, out.size());
  if (starts != nullptr) *starts = positions;
  char* const base = out.room(at[count] - out.size()) - out.size();
  for (const std::size_t column : columns) {
    for_each_cell(batch.columns[column], count, [at, base](std::size_t row, Value cell) {
      at[row] = static_cast<std::size_t>(pack(base + at[row], cell) - base);
    });
  }
  out.advance_to(base + at[count]);
}

void Unpacker::start(std::string_view packed, std::uint64_t first_row) {
  at_ = packed.data();
  end_ = at_ + packed.size();
  batch_.first_row = first_row;
  batch_.size = 0;
}

const Batch* Unpacker::next(std::size_t most) {
  if (at_ == end_) return nullptr;
  for (std::size_t i = 0; i < buffers_.size(); ++i) batch_.columns[i].cells = buffers_[i].reserve(most);
  const char* at = at_;
  std::size_t row = 0;
  for (; row < most && at != end_; ++row) {
    for (const Column& column : batch_.columns) column.cells.set(row, unpack(at));
  }
  at_ = at;
  batch_.first_row += std::exchange(batch_.size, row);
  return &batch_;
}

}  // namespace weir
