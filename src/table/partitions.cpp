#include "table/partitions.hpp"

#include <atomic>

namespace weir {

void Partitions::absorb(Writer& writer) {
  for (std::size_t partition = 0; partition < kCount; ++partition) {
    const std::vector<Chunk> written = writer.writers_[partition].finish();
    chunks_[partition].insert(chunks_[partition].end(), written.begin(), written.end());
  }
}

void for_each_partition(const Resources& resources, const std::function<void(std::size_t, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  run_in_parallel(resources.threads, [&](std::size_t thread) {
    for (std::size_t partition = next++; partition < Partitions::kCount; partition = next++) {
      if (thread == 0 && resources.progress)
        resources.progress(static_cast<double>(partition) / Partitions::kCount);
      work(thread, partition);
    }
  });
}

}  // namespace weir
