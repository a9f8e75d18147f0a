#include "base/arena.hpp"

#include <algorithm>

namespace weir {

void Arena::open_block(std::size_t size) {
  // Blocks start small because a run may have thousands of arenas that hold a few words each.
  constexpr std::size_t kFirstBlock = 512;
  constexpr std::size_t kMostDoublings = 9;
  if (at_.blocks_used == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[at_.blocks_used];
  if (block.size <= size) {
    block.size = std::max(size + (size / 2) + 1, kFirstBlock << std::min(at_.blocks_used, kMostDoublings));
    block.data = std::make_unique_for_overwrite<char[]>(block.size);
  }
  at_ = {at_.blocks_used + 1, block.data.get(), block.data.get() + block.size};
}

}  // namespace weir
