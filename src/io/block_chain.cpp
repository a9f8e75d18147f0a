#include "io/block_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir {

BlockChain::BlockChain(Link start, std::uint64_t end, std::size_t block_bytes)
    : begin_(start.offset),
      end_(end),
      block_bytes_(block_bytes),
      blocks_((end - begin_ + block_bytes - 1) / block_bytes),
      link_(std::move(start)) {}

std::uint64_t BlockChain::Link::append(ReadSummary& block, std::uint64_t lines, const std::string& file,
                                       bool stop_at_malformed) {
  for (Malformed& record : block.listed) {
    record.file = file;
    record.line += line;
    if (stop_at_malformed) {
      throw Error(fmt::format("{}, line {}: {}: {}", file, record.line, record.reason, printable(record.text, 80)),
                  "mend the line; `weir check` lists every malformed one");
    }
  }
  line += lines;
  summary.append(block);
  return summary.rows - block.rows;
}

std::optional<BlockChain::Block> BlockChain::claim() {
  const std::size_t index = claimed_++;
  if (index >= blocks_) return std::nullopt;
  const std::uint64_t begin = begin_ + (index * block_bytes_);
  return Block{index, begin, std::min(begin + block_bytes_, end_)};
}

void BlockChain::confirm(const Block& block, const std::function<void(Link&)>& extend) {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return confirmed_ == block.index || failure_; });
  if (!failure_) {
    try {
      extend(link_);
      ++confirmed_;
    } catch (...) {
      failure_ = std::current_exception();
    }
    advanced_.notify_all();
  }
  if (failure_) std::rethrow_exception(failure_);
}

void BlockChain::fail(const Block& block) {
  confirm(block, [failure = std::current_exception()](Link& /*link*/) { std::rethrow_exception(failure); });
  std::unreachable();
}

double BlockChain::progress() const {
  return std::min(1.0, static_cast<double>(claimed_) / static_cast<double>(blocks_ + 1));
}

ReadSummary BlockChain::summary() {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return confirmed_ == blocks_ || failure_; });
  if (failure_) std::rethrow_exception(failure_);
  return link_.summary;
}

}  // namespace weir
