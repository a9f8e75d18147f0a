#pragma once

#include <optional>
#include <vector>

#include "functions/host.hpp"
#include "table/key.hpp"
#include "table/key_index.hpp"

namespace weir {

/// Keys of one part each, made ahead of their use so that an index can fetch their places meanwhile.
class KeyBatch {
 public:
  void clear() {
    bytes_.clear();
    ends_.assign(1, 0);
    hashes_.clear();
  }

  void add(Value part, const KeyIndex& index) {
    add_to_key(bytes_, part);
    ends_.push_back(bytes_.size());
    index.prefetch_slot(hashes_.emplace_back(static_cast<std::uint32_t>(hash_key(key(hashes_.size())))));
  }

  [[nodiscard]] std::string_view key(std::size_t at) const {
    return {bytes_.view().data() + ends_[at], ends_[at + 1] - ends_[at]};
  }
  [[nodiscard]] std::uint32_t hash(std::size_t at) const { return hashes_[at]; }

 private:
  Bytes bytes_;
  std::vector<std::size_t> ends_;
  std::vector<std::uint32_t> hashes_;
};

/// The keys of another table, and perhaps a value for each, as `in_table` and `lookup` see them. Shared by all
/// threads.
class KeyTable : public Object {
 public:
  /// `probe` describes what will be looked for. Where only one of it and the key column is text, that is read as
  /// the other's kind. Throws Error if a key has two values, or if the keys take more than `resources.memory`.
  KeyTable(const Source& table, std::size_t key, std::optional<std::size_t> value, Field probe,
           const Resources& resources);

  void reset() override {}

  /// How to read what is looked for.
  Field probe_field;
  KeyIndex keys;
  /// By a key's number.
  std::vector<Value> values;

 private:
  Arena text_;
};

}  // namespace weir
