#pragma once

#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "table/batch.hpp"

// Packed values: the one form in which rows are held, queued for output, used as keys and spilled.
//
// A value is a head byte, then: nothing (booleans, NULL); 8 bytes (integers, reals, dates); or a 4-byte size and
// text. A head of kShortText + n stands for a text of n bytes, which follow at once. Equal bytes mean equal
// values.

namespace weir {

inline constexpr unsigned kSpelledNull = 15;
inline constexpr unsigned kShortText = 16;

/// At least as many bytes as pack() writes.
[[nodiscard]] inline std::size_t packed_bound(Value value) { return std::size_t{9} + value.size; }

/// Exactly as many.
[[nodiscard]] inline std::size_t packed_size(Value value) {
  if (value.tag == Tag::kText && value.size < 256 - kShortText) return std::size_t{1} + value.size;
  if (value.tag == Tag::kInteger || value.tag == Tag::kReal || value.tag == Tag::kDate) return 9;
  return value.has_text() ? std::size_t{5} + value.size : 1;
}

/// Returns the position after the value.
inline char* pack(char* out, Value value) {
  if (value.tag == Tag::kText && value.size < 256 - kShortText) {
    *out++ = static_cast<char>(kShortText + value.size);
  } else if (value.tag == Tag::kInteger || value.tag == Tag::kReal || value.tag == Tag::kDate) {
    return store(store(out, value.tag), value.bits);
  } else if (value.has_text()) {
    out = store(store(out, value.is_null() ? static_cast<Tag>(kSpelledNull) : value.tag), value.size);
  } else {
    return store(out, value.tag);
  }
  return copy_bytes(out, value.as_text());
}

/// Reads one value and moves `in` past it. Its text points into the packed bytes.
[[nodiscard]] inline Value unpack(const char*& in) {
  const unsigned head = static_cast<unsigned char>(*in++);
  Value value{.size = head - kShortText, .tag = Tag::kText};
  if (head < kShortText) {
    value.tag = head == kSpelledNull ? Tag::kNull : static_cast<Tag>(head);
    if (head <= static_cast<unsigned>(Tag::kError)) return Value::of(value.tag);
    if (value.tag == Tag::kInteger || value.tag == Tag::kReal || value.tag == Tag::kDate) {
      return {load<std::uint64_t>(std::exchange(in, in + 8)), 0, value.tag};
    }
    value.size = load<std::uint32_t>(std::exchange(in, in + 4));
  }
  value.bits = std::bit_cast<std::uint64_t>(std::exchange(in, in + value.size));
  return value;
}

/// Growable bytes that are not cleared before use.
class Bytes {
 public:
  Bytes() = default;
  Bytes(Bytes&& other) noexcept { swap(other); }
  Bytes& operator=(Bytes&& other) noexcept {
    swap(other);
    other.clear();
    return *this;
  }
  ~Bytes() = default;

  /// Room for `count` more bytes. Write there, then call advance_to().
  [[nodiscard]] char* room(std::size_t count) {
    if (capacity_ - size_ < count) [[unlikely]] {
      grow(count);
    }
    return data_.get() + size_;
  }
  void advance_to(const char* end) { size_ = static_cast<std::size_t>(end - data_.get()); }

  void add(Value value) { advance_to(pack(room(packed_bound(value)), value)); }
  void append(std::string_view bytes) { advance_to(copy_bytes(room(bytes.size()), bytes)); }
  template <class T>
  void append_raw(T word) {
    advance_to(store(room(sizeof word), word));
  }
  void clear() { size_ = 0; }
  /// As clear(), giving up the memory too.
  void release() { Bytes().swap(*this); }

  [[nodiscard]] char* data() { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  void grow(std::size_t count);
  void swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::unique_ptr<char[]> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Whole rows, packed cell after cell.
struct RowBlock {
  Bytes bytes;
  std::size_t rows = 0;

  void add(Value value) { bytes.add(value); }
  void add(const Batch& batch, std::span<const std::size_t> columns, std::size_t row) {
    for (const std::size_t column : columns) bytes.add(batch.columns[column][row]);
  }
  void end_row() { ++rows; }
  void clear() {
    bytes.clear();
    rows = 0;
  }
};

/// Appends these columns of every row of a batch. If `starts` is given, it gets where each row starts in `out`,
/// and then where the last ends.
void pack_rows(const Batch& batch, std::span<const std::size_t> columns, Bytes& out,
               std::vector<std::size_t>* starts = nullptr);

/// Turns packed rows back into batches, whose text points into the packed bytes.
class Unpacker {
 public:
  explicit Unpacker(std::size_t width) : buffers_(width) { batch_.columns.resize(width); }

  void start(std::string_view packed, std::uint64_t first_row);
  /// Up to `most` more rows, or nullptr at the end.
  const Batch* next(std::size_t most);

 private:
  std::vector<CellBuffer> buffers_;
  Batch batch_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace weir
