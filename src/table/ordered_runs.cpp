#include "table/ordered_runs.hpp"

namespace weir {

void OrderedRuns::Writer::add(std::uint64_t row, std::string_view first, std::string_view second) {
  constexpr std::size_t kChunkBytes = std::size_t{32} << 10;
  const KeyedRecord record{row, 0, first, second};
  pending_.advance_to(record.write(pending_.room(record.size())));
  if (pending_.size() >= kChunkBytes) flush();
}

void OrderedRuns::Writer::flush() {
  if (pending_.size() > 0) chunks_.push_back(runs_->store_->keep(pending_.view()));
  pending_.clear();
}

void OrderedRuns::Writer::end_run() {
  flush();
  const std::scoped_lock lock(runs_->mutex_);
  if (!chunks_.empty()) runs_->runs_.push_back(std::exchange(chunks_, {}));
}

OrderedRuns::Merger::Merger(const OrderedRuns& runs) : store_(runs.store_), heads_(runs.runs_.size()) {
  for (std::size_t run = 0; run < heads_.size(); ++run) {
    heads_[run].chunks = runs.runs_[run];
    enqueue(run);
  }
}

void OrderedRuns::Merger::enqueue(std::size_t run) {
  Head& head = heads_[run];
  if (head.rest.empty()) {
    if (head.chunks.empty()) return;
    head.rest = store_->read(head.chunks.front(), head.buffer);
    head.chunks = head.chunks.subspan(1);
  }
  queue_.emplace(KeyedRecord::at(head.rest.data()).row, run);
}

std::optional<KeyedRecord> OrderedRuns::Merger::next() {
  if (taken_) enqueue(*std::exchange(taken_, std::nullopt));
  if (queue_.empty()) return std::nullopt;
  taken_ = queue_.top().second;
  queue_.pop();
  std::string_view& rest = heads_[*taken_].rest;
  const KeyedRecord record = KeyedRecord::at(rest.data());
  rest.remove_prefix(record.size());
  __builtin_prefetch(rest.data() + 128);
  return record;
}

}  // namespace weir
