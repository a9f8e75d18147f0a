#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/arena.hpp"

namespace weir {

/// Numbers distinct keys from 0, in order of arrival. It compares the keys themselves, never hashes alone.
/// `hash` is the low half of hash_key(); partitions take their bits from the high half.
class KeyIndex {
 public:
  struct Found {
    std::uint32_t id;
    bool is_new;
  };

  KeyIndex() { clear(); }

  /// Keeps a view of a new key, which must therefore outlive its entry.
  Found insert(std::string_view key, std::uint32_t hash) {
    Slot& slot = slots_[position(key, hash)];
    if (slot.id != kEmpty) return {slot.id, false};
    const auto id = static_cast<std::uint32_t>(keys_.size());
    slot = {hash, id};
    keys_.push_back(key);
    if (keys_.size() * 2 > slots_.size()) grow();
    return {id, true};
  }

  /// As insert(), but keeps its own copy of a new key.
  Found insert_copy(std::string_view key, std::uint32_t hash) {
    const Found found = insert(key, hash);
    if (found.is_new) keys_.back() = copies_.copy(key);
    return found;
  }

  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view key, std::uint32_t hash) const {
    const std::uint32_t id = slots_[position(key, hash)].id;
    return id == kEmpty ? std::nullopt : std::optional(id);
  }

  /// Hints for an index that is larger than the cache. Call each for many keys before the next, and then look them
  /// up.
  void prefetch_slot(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }
  void prefetch_entry(std::uint32_t hash) const { __builtin_prefetch(keys_.data() + likely_id(hash)); }
  void prefetch_key(std::uint32_t hash) const {
    if (!keys_.empty()) __builtin_prefetch(keys_[likely_id(hash)].data());
  }

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::string_view key(std::size_t id) const { return keys_[id]; }

  /// Forgets the keys, and keeps the room that they needed.
  void clear();

 private:
  static constexpr std::uint32_t kEmpty = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = kEmpty;
  };

  [[nodiscard]] std::size_t position(std::string_view key, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    while (slots_[at].id != kEmpty && (slots_[at].hash != hash || !same_bytes(keys_[slots_[at].id], key))) {
      at = (at + 1) & mask;
    }
    return at;
  }

  [[nodiscard]] std::uint32_t likely_id(std::uint32_t hash) const {
    const Slot first = slots_[hash & (slots_.size() - 1)];
    const Slot likely = first.hash == hash ? first : slots_[(hash + 1) & (slots_.size() - 1)];
    return likely.id == kEmpty ? 0 : likely.id;
  }

  void grow();

  std::vector<Slot> slots_;
  std::vector<std::string_view> keys_;
  Arena copies_;
};

}  // namespace weir
