#pragma once

#include <memory>
#include <string>
#include <vector>

#include "table/chunk_store.hpp"
#include "table/sink.hpp"
#include "table/source.hpp"

namespace weir {

/// A table that is written once and then read like any other, with its types intact. Beyond a small, fixed amount
/// of memory it lives in a temporary file.
class Spool : public Source {
 public:
  static constexpr std::size_t kUsualMemory = std::size_t{32} << 20;

  Spool(std::string name, Schema schema, std::size_t memory = kUsualMemory);

  /// The rows of one scan of `table`, which must outlive it. It has all the columns, and the cells of those
  /// requested.
  [[nodiscard]] static std::unique_ptr<Spool> snapshot(const Source& table, const ScanRequest& request,
                                                       const Resources& resources);

  void append(const RowBlock& block);
  /// A sink that appends here.
  [[nodiscard]] std::unique_ptr<Sink> sink();

  [[nodiscard]] std::unique_ptr<Scan> scan(const ScanRequest& request, const Resources& resources) const override;
  [[nodiscard]] std::optional<std::uint64_t> known_rows() const override { return rows_; }

  /// Opens an output with these columns, writes the rows to it and finishes it.
  [[nodiscard]] std::unique_ptr<Sink> save(const SinkOpener& open) const;
  /// Writes all the rows to `sink`, block by block as they came.
  void replay(Sink& sink) const;

 private:
  class SpoolScan;

  struct Part {
    Chunk chunk;
    std::uint64_t first_row = 0;
    std::size_t rows = 0;
  };

  ChunkStore store_;
  std::vector<Part> parts_;
  std::uint64_t rows_ = 0;
  /// For a snapshot: what reading the table found besides rows.
  ReadSummary irregular_;
};

/// An opener whose table is left in `into`, which must outlive the writing.
[[nodiscard]] SinkOpener spool_into(std::unique_ptr<Spool>& into, std::string name);

}  // namespace weir
