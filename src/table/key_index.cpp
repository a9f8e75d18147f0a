#include "table/key_index.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace weir {

void KeyIndex::clear() {
  slots_.assign(std::max<std::size_t>(slots_.size(), 16), {});
  keys_.clear();
  copies_.clear();
}

void KeyIndex::grow() {
  if (keys_.size() >= kEmpty / 2) throw Error("more than 2 billion distinct keys in one index");
  // Few keys get sparser slots: those stay in cache either way, and every collision is a mispredicted branch.
  const std::size_t factor = slots_.size() < (std::size_t{1} << 17) ? 4 : 2;
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * factor));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.id == kEmpty) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id != kEmpty) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

}  // namespace weir
