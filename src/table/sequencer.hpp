#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "table/sink.hpp"

namespace weir {

/// Hands rows that threads produce part by part to sinks, in the order of the parts. It also keeps the failure of
/// the earliest part, so that the error that a run reports does not depend on timing.
class Sequencer {
 public:
  /// Null sinks get nothing.
  explicit Sequencer(std::span<Sink* const> sinks) : sinks_(sinks.begin(), sinks.end()) {}

  [[nodiscard]] std::size_t width() const { return sinks_.size(); }

  /// Queues a block for each sink. Every part from 0 on must end with a `last` call. Waits if too much is queued
  /// and an earlier part is still open.
  void submit(std::size_t part, std::vector<RowBlock> blocks, bool last);

  void fail(std::size_t part, std::exception_ptr failure);
  /// Whether work on `part` is in vain, because it or an earlier one has failed.
  [[nodiscard]] bool abandoned(std::size_t part) const;
  void rethrow() const;

 private:
  struct Queue {
    std::vector<std::vector<RowBlock>> pieces;
    bool closed = false;
  };

  void drain(std::unique_lock<std::mutex>& lock);

  std::vector<Sink*> sinks_;
  mutable std::mutex mutex_;
  std::condition_variable moved_;
  std::map<std::size_t, Queue> queues_;
  std::size_t head_ = 0;
  std::size_t queued_bytes_ = 0;
  bool draining_ = false;
  std::exception_ptr failure_;
  std::size_t failed_part_ = SIZE_MAX;
};

/// One thread's output for the part that it is working on.
class Outbox {
 public:
  explicit Outbox(Sequencer& sequencer) : sequencer_(&sequencer), blocks_(sequencer.width()) {}

  [[nodiscard]] RowBlock& operator[](std::size_t sink) { return blocks_[sink]; }

  [[nodiscard]] std::span<RowBlock> blocks() { return blocks_; }

  void open(std::size_t part) { part_ = part; }
  /// Passes on what has gathered, if that is much. Call between rows.
  void relieve();
  void close() { send(true); }

 private:
  void send(bool last);

  Sequencer* sequencer_;
  std::vector<RowBlock> blocks_;
  std::size_t part_ = 0;
};

}  // namespace weir
