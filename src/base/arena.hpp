#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/value.hpp"

namespace weir {

/// Holds text that dies together. Rewinding keeps the memory, so steady use allocates nothing.
class Arena {
 public:
  struct Mark {
    std::size_t blocks_used = 0;
    char* next = nullptr;
    char* end = nullptr;
  };

  /// Never returns nullptr, even for no bytes.
  [[nodiscard]] char* allocate(std::size_t size) {
    if (static_cast<std::size_t>(at_.end - at_.next) <= size) [[unlikely]] {
      open_block(size);
    }
    char* const start = at_.next;
    at_.next += size;
    return start;
  }

  [[nodiscard]] std::string_view copy(std::string_view text) {
    char* const start = allocate(text.size());
    return {start, copy_bytes(start, text)};
  }

  /// The same value, with its text, if any, held here.
  [[nodiscard]] Value keep(Value value) {
    return value.has_text() ? Value::with_text(value.tag, copy(value.as_text())) : value;
  }

  [[nodiscard]] Mark mark() const { return at_; }
  /// Frees all that was allocated since `mark`.
  void rewind(const Mark& mark) { at_ = mark; }
  void clear() { at_ = {}; }

 private:
  struct Block {
    std::unique_ptr<char[]> data;
    std::size_t size = 0;
  };

  void open_block(std::size_t size);

  std::vector<Block> blocks_;
  Mark at_;
};

}  // namespace weir
