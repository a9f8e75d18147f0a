#include "table/sequencer.hpp"

#include <algorithm>

namespace weir {
namespace {

constexpr std::size_t kMostQueued = std::size_t{32} << 20;
constexpr std::size_t kPieceBytes = std::size_t{512} << 10;

std::size_t total_bytes(const std::vector<RowBlock>& blocks) {
  std::size_t total = 0;
  for (const RowBlock& block : blocks) total += block.bytes.size();
  return total;
}

}  // namespace

void Sequencer::submit(std::size_t part, std::vector<RowBlock> blocks, bool last) {
  if (sinks_.empty()) return;
  std::unique_lock lock(mutex_);
  moved_.wait(lock, [&] { return queued_bytes_ < kMostQueued || (part == head_ && !draining_) || failure_; });
  if (failure_) return;
  queued_bytes_ += total_bytes(blocks);
  Queue& queue = queues_[part];
  queue.pieces.push_back(std::move(blocks));
  queue.closed = last;
  if (!draining_) drain(lock);
}

void Sequencer::drain(std::unique_lock<std::mutex>& lock) {
  // If a sink throws, `draining_` stays set, so that nothing more is written.
  draining_ = true;
  for (auto found = queues_.find(head_); found != queues_.end(); found = queues_.find(head_)) {
    Queue queue = std::move(queues_.extract(found).mapped());
    lock.unlock();
    std::size_t written = 0;
    for (std::vector<RowBlock>& blocks : queue.pieces) {
      written += total_bytes(blocks);
      for (std::size_t i = 0; i < sinks_.size(); ++i) {
        if (sinks_[i] != nullptr && blocks[i].rows > 0) sinks_[i]->write(std::move(blocks[i]));
      }
    }
    lock.lock();
    queued_bytes_ -= written;
    if (queue.closed) ++head_;
    moved_.notify_all();
  }
  draining_ = false;
  moved_.notify_all();
}

void Sequencer::fail(std::size_t part, std::exception_ptr failure) {
  const std::scoped_lock lock(mutex_);
  if (!failure_ || part < failed_part_) {
    failure_ = std::move(failure);
    failed_part_ = part;
  }
  moved_.notify_all();
}

bool Sequencer::abandoned(std::size_t part) const {
  const std::scoped_lock lock(mutex_);
  return failure_ && part >= failed_part_;
}

void Sequencer::rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
}

void Outbox::relieve() {
  if (total_bytes(blocks_) >= kPieceBytes) send(false);
}

void Outbox::send(bool last) {
  // The next blocks are likely to be as large, and growing them step by step would copy them several times.
  std::vector<RowBlock> fresh(blocks_.size());
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    const std::size_t size = std::min(blocks_[i].bytes.size(), 2 * kPieceBytes);
    (void)fresh[i].bytes.room(size + (size / 8));
  }
  sequencer_->submit(part_, std::exchange(blocks_, std::move(fresh)), last);
}

}  // namespace weir
