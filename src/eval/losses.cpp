#include "eval/losses.hpp"

#include <algorithm>

namespace weir {

void Losses::merge(const Losses& other) {
  for (const auto& [place, theirs] : other.by_place_) {
    Loss& mine = by_place_[place];
    const std::uint64_t count = mine.count + theirs.count;
    if (mine.count == 0 || theirs.first_row < mine.first_row) mine = theirs;
    mine.count = count;
  }
}

std::vector<Loss> Losses::list() const {
  std::vector<Loss> losses;
  for (const auto& [place, loss] : by_place_) losses.push_back(loss);
  std::ranges::stable_sort(losses, {},
                           [](const Loss& loss) { return std::tie(loss.first_row, loss.place, loss.kind); });
  return losses;
}

}  // namespace weir
