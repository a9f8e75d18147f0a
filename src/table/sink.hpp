#pragma once

#include <functional>
#include <memory>

#include "table/rows.hpp"
#include "table/schema.hpp"

namespace weir {

/// Takes the rows of a table in order, from one thread at a time. Dropping it unpublished leaves nothing behind.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(RowBlock block) = 0;
  /// Does all the remaining work that can fail. Call it on every output of a run before publishing any.
  virtual void finish() {}
  /// Makes the finished table visible.
  virtual void publish() {}
  /// How many cells were given a leading `'` so that a spreadsheet would not run them. Valid after finish().
  [[nodiscard]] virtual std::uint64_t guarded_cells() const { return 0; }
};

/// Gathers rows for a sink, and hands them over a block at a time.
class RowBuffer : public RowBlock {
 public:
  explicit RowBuffer(Sink* sink) : sink_(sink) {}

  /// Passes on what has gathered, if that is much. Call between rows.
  void relieve() {
    if (bytes.size() >= kBlockBytes) flush();
  }

  void flush() {
    const bool was_full = bytes.size() >= kBlockBytes;
    if (sink_ != nullptr && rows > 0) sink_->write({std::move(bytes), rows});
    clear();
    if (was_full) (void)bytes.room(kBlockBytes + (kBlockBytes / 8));
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
  Sink* sink_;
};

/// Opens an output once a job knows its columns. An empty one means that the output is not wanted.
using SinkOpener = std::function<std::unique_ptr<Sink>(Schema)>;

}  // namespace weir
