#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace weir {

/// What a job may use. None of it changes a result.
struct Resources {
  std::size_t threads = available_threads();
  /// Past this many bytes, keys and held rows move to temporary files.
  std::size_t memory = available_memory() / 2;
  std::size_t batch_rows = 1024;
  /// How much of a text file a worker takes at a time.
  std::size_t block_bytes = std::size_t{256} << 10;
  /// Told the share of a pass that is done, from one thread at a time.
  std::function<void(double)> progress;

  /// The part of `memory` for held rows and keys. The rest is for indexing them, and for buffers.
  [[nodiscard]] std::size_t memory_for_rows() const { return memory / 4 * 3; }

  /// What the machine has, or the container if that is less.
  static std::size_t available_threads();
  static std::size_t available_memory();
};

/// Reads "512MB", "1.5 GB", "2GiB" or a count of bytes.
[[nodiscard]] std::size_t parse_byte_size(std::string_view text);

/// Runs `work(0)` to `work(count - 1)` at once, the first on the calling thread. When all have ended, rethrows the
/// first exception, if any.
void run_in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace weir
