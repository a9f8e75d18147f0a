#include "table/rows.hpp"

#include <algorithm>

namespace weir {

void Bytes::grow(std::size_t count) {
  capacity_ = std::max({size_ + count, capacity_ * 2, std::size_t{256}});
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
  copy_bytes(larger.get(), view());
  data_ = std::move(larger);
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
