#pragma once

#include <deque>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/file.hpp"
#include "table/sink.hpp"

namespace weir {

/// How one file format writes rows.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// About how many packed bytes encode() should get at a time.
  [[nodiscard]] virtual std::size_t group_bytes() const { return std::size_t{1} << 20; }
  /// Called for several groups at once, on different threads.
  [[nodiscard]] virtual std::string encode(std::span<const RowBlock> group) const = 0;

  virtual void begin(File& /*file*/) {}
  /// Called with what encode() gave, in order.
  virtual void append(File& file, const std::string& encoded) { file.write(encoded); }
  virtual void end(File& /*file*/) {}
  [[nodiscard]] virtual std::uint64_t guarded_cells() const { return 0; }
};

/// Calls `visit(batch)` for all the rows of a group.
template <class Visit>
void for_each_batch(std::span<const RowBlock> group, std::size_t width, Visit visit) {
  Unpacker unpacker(width);
  for (const RowBlock& block : group) {
    unpacker.start(block.bytes.view(), 0);
    while (const Batch* const batch = unpacker.next(std::min<std::size_t>(block.rows, 512))) visit(*batch);
  }
}

/// Writes a file, or standard output for "-", encoding groups of rows on other threads while more arrive.
class EncodingSink : public Sink {
 public:
  EncodingSink(const std::string& path, std::unique_ptr<Encoder> encoder, std::size_t threads);

  void write(RowBlock block) override;
  void finish() override;
  void publish() override;
  [[nodiscard]] std::uint64_t guarded_cells() const override { return encoder_->guarded_cells(); }

 private:
  File& file();
  void start_group();
  void drain(std::size_t leave);

  std::optional<OutputFile> output_;
  File standard_output_ = File::standard_output();
  std::unique_ptr<Encoder> encoder_;
  std::size_t threads_;
  bool has_begun_ = false;
  std::vector<RowBlock> group_;
  std::size_t group_bytes_ = 0;
  std::size_t group_rows_ = 0;
  /// Last, so that they are waited for before the encoder goes.
  std::deque<std::future<std::string>> encoding_;
};

}  // namespace weir
