#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace weir {

/// Keeps the items with the lowest ranks. With distinct ranks, which they are does not depend on the order of
/// arrival.
template <class Rank, class Item>
class Lowest {
 public:
  explicit Lowest(std::size_t most) : most_(most) {}

  [[nodiscard]] bool wants(const Rank& rank) const { return heap_.size() < most_ || rank < heap_.front().first; }

  /// `make()` gives the item, and is called only if that is to be kept.
  template <class Make>
  void offer(Rank rank, Make make) {
    if (!wants(rank)) return;
    if (heap_.size() == most_) {
      std::ranges::pop_heap(heap_, {}, &Entry::first);
      heap_.pop_back();
    }
    heap_.emplace_back(std::move(rank), make());
    std::ranges::push_heap(heap_, {}, &Entry::first);
  }

  void merge(const Lowest& other) {
    for (const Entry& entry : other.heap_) offer(entry.first, [&] { return entry.second; });
  }

  /// Lowest first.
  [[nodiscard]] std::vector<Item> list() const {
    std::vector<Entry> sorted = heap_;
    std::ranges::sort_heap(sorted, {}, &Entry::first);
    std::vector<Item> items;
    items.reserve(sorted.size());
    for (Entry& entry : sorted) items.push_back(std::move(entry.second));
    return items;
  }

 private:
  using Entry = std::pair<Rank, Item>;

  std::size_t most_;
  std::vector<Entry> heap_;
};

}  // namespace weir
