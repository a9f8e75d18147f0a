#include "io/encoding_sink.hpp"

#include <algorithm>

namespace weir {
namespace {

constexpr std::size_t kMostGroupRows = 130'000;
/// Each group in flight is held in memory.
constexpr std::size_t kMostThreads = 8;

}  // namespace

EncodingSink::EncodingSink(const std::string& path, std::unique_ptr<Encoder> encoder, std::size_t threads)
    : encoder_(std::move(encoder)), threads_(std::min(threads, kMostThreads)) {
  if (path != "-") output_.emplace(path);
}

File& EncodingSink::file() {
  File& file = output_ ? output_->file() : standard_output_;
  if (!std::exchange(has_begun_, true)) encoder_->begin(file);
  return file;
}

void EncodingSink::write(RowBlock block) {
  group_bytes_ += block.bytes.size();
  group_rows_ += block.rows;
  group_.push_back(std::move(block));
  if (group_bytes_ < encoder_->group_bytes() && group_rows_ < kMostGroupRows) return;
  drain(threads_ - 1);
  start_group();
}

void EncodingSink::start_group() {
  const auto policy = threads_ > 1 ? std::launch::async : std::launch::deferred;
  encoding_.push_back(std::async(policy, [this, group = std::exchange(group_, {})]() mutable {
    return encoder_->encode(std::exchange(group, {}));
  }));
  group_bytes_ = group_rows_ = 0;
}

void EncodingSink::drain(std::size_t leave) {
  while (encoding_.size() > leave) {
    std::future<std::string> first = std::move(encoding_.front());
    encoding_.pop_front();
    const std::string encoded = first.get();
    encoder_->append(file(), encoded);
  }
}

void EncodingSink::finish() {
  if (group_rows_ > 0) start_group();
  drain(0);
  encoder_->end(file());
}

void EncodingSink::publish() {
  if (output_) output_->publish();
}

}  // namespace weir
