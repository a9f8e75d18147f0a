#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <queue>
#include <vector>

#include "table/partitions.hpp"

namespace weir {

/// Brings back into table order what was worked on partition by partition. Threads write runs of records, each
/// ascending by `row`; a Merger then reads them as one, holding only a chunk of each run.
class OrderedRuns {
 public:
  explicit OrderedRuns(ChunkStore& store) : store_(&store) {}

  /// Writes one run after another, for one thread.
  class Writer {
   public:
    explicit Writer(OrderedRuns& runs) : runs_(&runs) {}

    void add(std::uint64_t row, std::string_view first, std::string_view second = {});
    void end_run();

   private:
    void flush();

    OrderedRuns* runs_;
    Bytes pending_;
    std::vector<Chunk> chunks_;
  };

  class Merger {
   public:
    explicit Merger(const OrderedRuns& runs);

    /// The record with the lowest row, whose `key` and `payload` are what Writer::add() was given; it lives until
    /// the next call. Records of one row come in the order of their run.
    [[nodiscard]] std::optional<KeyedRecord> next();

   private:
    struct Head {
      std::span<const Chunk> chunks;
      std::string_view rest;
      Bytes buffer;
    };
    using Entry = std::pair<std::uint64_t, std::size_t>;

    void enqueue(std::size_t run);

    const ChunkStore* store_;
    std::vector<Head> heads_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
    std::optional<std::size_t> taken_;
  };

 private:
  ChunkStore* store_;
  std::mutex mutex_;
  std::vector<std::vector<Chunk>> runs_;
};

}  // namespace weir
