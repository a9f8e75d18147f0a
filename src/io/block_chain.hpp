#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

#include "table/source.hpp"

namespace weir {

/// The scan of a text file in blocks. Readers parse their blocks at once, each from a guess at where its first
/// record starts; they then take turns to confirm that guess, which also tells them their first row and line.
class BlockChain : public Scan {
 public:
  /// Where the blocks confirmed so far end.
  struct Link {
    std::uint64_t offset = 0;
    std::uint64_t line = 1;
    ReadSummary summary;

    /// Adds a block of `lines` lines, whose malformed records count theirs from 0, and returns its first row.
    std::uint64_t append(ReadSummary& block, std::uint64_t lines, const std::string& file, bool stop_at_malformed);
  };

  /// A block holds the records that start within it.
  struct Block {
    std::size_t index = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  BlockChain(Link start, std::uint64_t end, std::size_t block_bytes);

  /// Whoever claims a block must call confirm() or fail().
  [[nodiscard]] std::optional<Block> claim();
  /// Waits until the blocks before have been confirmed, and lets `extend` add this one. If they failed, throws
  /// that.
  void confirm(const Block& block, const std::function<void(Link&)>& extend);
  /// Confirms the block as the exception that is being handled.
  [[noreturn]] void fail(const Block& block);

  [[nodiscard]] double progress() const override;
  [[nodiscard]] ReadSummary summary() override;

 private:
  std::uint64_t begin_;
  std::uint64_t end_;
  std::size_t block_bytes_;
  std::size_t blocks_;
  std::atomic<std::size_t> claimed_ = 0;

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::size_t confirmed_ = 0;
  Link link_;
  std::exception_ptr failure_;
};

}  // namespace weir
