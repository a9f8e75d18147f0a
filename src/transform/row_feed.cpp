#include "transform/row_feed.hpp"

#include <algorithm>

#include "table/key_reader.hpp"
#include "table/ordered_runs.hpp"
#include "table/parallel_scan.hpp"

namespace weir {
namespace {

constexpr std::size_t kHeldBytes = std::size_t{192} << 20;
constexpr std::size_t kSlabBytes = std::size_t{512} << 10;

/// A *segment* is those rows of one group that lie in one slab, a stretch of the table. Each row is its position,
/// then its cells. A short segment travels within its record, and a long one stays in the store.
constexpr std::size_t kLongSegment = 2048;
constexpr std::size_t kKeptBuffers = 32;
enum class Segment : std::uint8_t { kShort, kLong };

struct Grouping {
  const Source* table;
  std::vector<std::size_t> columns;
  std::vector<std::size_t> key;
  ChunkStore* store;
};

/// Cuts one thread's batches into segments.
class Segmenter {
 public:
  explicit Segmenter(const Grouping& grouping)
      : segments(*grouping.store), grouping_(&grouping), keys_(*grouping.table, grouping.key) {}

  void consume(const Batch& batch, Outbox& /*outbox*/) {
    if (batch.first_row != next_row_ || held_ >= kSlabBytes) flush();
    next_row_ = batch.first_row + batch.size;
    const std::span<const std::uint32_t> groups = keys_.number_groups(batch, groups_);
    if (rows_.size() < groups_.size()) rows_.resize(groups_.size());
    for (std::size_t row = 0; row < batch.size; ++row) {
      Bytes& out = rows_[groups[row]];
      const std::size_t before = out.size();
      out.append_raw(batch.first_row + row);
      for (const std::size_t column : grouping_->columns) out.add(batch.columns[column][row]);
      held_ += out.size() - before;
    }
  }

  void flush() {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      Bytes& rows = rows_[group];
      const auto first_row = load<std::uint64_t>(rows.data());
      if (rows.size() >= kLongSegment) {
        const Chunk chunk = grouping_->store->keep(rows.view());
        // Any of these buffers may be a long one's next, so keeping their room would add up.
        if (group >= kKeptBuffers) rows.release();
        rows.clear();
        rows.append_raw(chunk);
        rows.append_raw(Segment::kLong);
      } else {
        rows.append_raw(Segment::kShort);
      }
      segments.add(first_row, groups_.key(group), rows.view());
      rows.clear();
    }
    groups_.clear();
    keys_.forget();
    held_ = 0;
  }

  Partitions::Writer segments;

 private:
  const Grouping* grouping_;
  KeyReader keys_;
  KeyIndex groups_;
  std::vector<Bytes> rows_;
  std::size_t held_ = 0;
  std::uint64_t next_row_ = 0;
};

/// Writes a partition's segments as one run, each under the first row of its group.
void order_segments(std::span<const Chunk> chunks, const ChunkStore& store, OrderedRuns& runs) {
  Bytes buffer;
  std::vector<KeyedRecord> segments;
  for (const std::string_view chunk : store.read_all(chunks, buffer)) {
    for_each_record(chunk, [&](const KeyedRecord& segment) { segments.push_back(segment); });
  }
  std::ranges::sort(segments, {}, &KeyedRecord::row);
  KeyIndex groups;
  std::vector<std::uint64_t> first_rows;
  for (KeyedRecord& segment : segments) {
    const auto [group, is_new] = groups.insert(segment.key, segment.hash);
    if (is_new) first_rows.push_back(segment.row);
    segment.row = first_rows[group];
  }
  std::ranges::stable_sort(segments, {}, &KeyedRecord::row);
  OrderedRuns::Writer run(runs);
  for (const KeyedRecord& segment : segments) run.add(segment.row, segment.payload);
  run.end_run();
}

class GroupedFeed : public RowFeed {
 public:
  GroupedFeed(const Source& table, std::vector<std::size_t> columns, const std::vector<std::size_t>& key,
              const Resources& resources)
      : columns_(std::move(columns)),
        store_(std::min(kHeldBytes, resources.memory_for_rows())),
        runs_(store_),
        buffers_(columns_.size()),
        positions_(resources.batch_rows),
        starts_group_(resources.batch_rows) {
    const Grouping grouping{&table, columns_, key, &store_};
    Partitions partitions;
    const auto scanned =
        scan_with<Segmenter>(table, {.columns = columns_, .stop_at_malformed = true}, resources, {}, grouping);
    summary_ = scanned.summary;
    for (const auto& worker : scanned.workers) {
      worker->flush();
      partitions.absorb(worker->segments);
    }
    for_each_partition(resources, [&](std::size_t /*thread*/, std::size_t partition) {
      order_segments(partitions.chunks(partition), store_, runs_);
    });
    merger_.emplace(runs_);
    batch_.columns.resize(table.column_names().size());
    for (std::size_t i = 0; i < columns_.size(); ++i)
      batch_.columns[columns_[i]].cells = cells_.emplace_back(buffers_[i].reserve(positions_.size()));
  }

  Rows next() override {
    if (rest_.empty()) text_.clear();
    std::size_t count = 0;
    std::ranges::fill(starts_group_, 0);
    // A batch that began inside a segment ends with it, so that the text is let go regularly.
    for (const bool began_inside = !rest_.empty(); count < positions_.size();) {
      if (rest_.empty() && (began_inside || !open_segment(starts_group_[count]))) break;
      const char* in = rest_.data();
      for (const char* const end = in + rest_.size(); in != end && count < positions_.size(); ++count) {
        positions_[count] = load<std::uint64_t>(std::exchange(in, in + sizeof(std::uint64_t)));
        for (const Cells& cells : cells_) cells.set(count, unpack(in));
      }
      rest_.remove_prefix(static_cast<std::size_t>(in - rest_.data()));
    }
    batch_.size = count;
    return {count == 0 ? nullptr : &batch_, positions_.data(), starts_group_.data()};
  }

  ReadSummary summary() override { return summary_; }

 private:
  bool open_segment(std::uint8_t& starts_group) {
    const std::optional<KeyedRecord> segment = merger_->next();
    if (!segment) return false;
    starts_group = std::exchange(group_, segment->row) != segment->row ? 1 : 0;
    rest_ = segment->key.substr(0, segment->key.size() - 1);
    const bool is_long = segment->key.back() == static_cast<char>(Segment::kLong);
    const Chunk chunk = is_long ? load<Chunk>(rest_.data()) : Chunk{};
    if (is_long) rest_ = store_.read(chunk, buffer_);
    if (chunk.data == nullptr) rest_ = text_.copy(rest_);
    return true;
  }

  std::vector<std::size_t> columns_;
  ReadSummary summary_;
  ChunkStore store_;
  OrderedRuns runs_;
  std::optional<OrderedRuns::Merger> merger_;
  std::uint64_t group_ = UINT64_MAX;
  std::string_view rest_;
  Bytes buffer_;
  Arena text_;

  std::vector<CellBuffer> buffers_;
  std::vector<Cells> cells_;
  Batch batch_;
  std::vector<std::uint64_t> positions_;
  std::vector<std::uint8_t> starts_group_;
};

class PlainFeed : public RowFeed {
 public:
  PlainFeed(const Source& table, const std::vector<std::size_t>& columns, const Resources& resources)
      : cursor_(table, {.columns = columns, .stop_at_malformed = true}, resources) {}

  Rows next() override { return {cursor_.next()}; }
  ReadSummary summary() override { return cursor_.summary(); }

 private:
  Cursor cursor_;
};

}  // namespace

std::unique_ptr<RowFeed> feed_by_group(const Source& table, const std::vector<std::size_t>& columns,
                                       const std::vector<std::size_t>& key, const Resources& resources) {
  return std::make_unique<GroupedFeed>(table, columns, key, resources);
}

std::unique_ptr<RowFeed> feed_in_order(const Source& table, const std::vector<std::size_t>& columns,
                                       const Resources& resources) {
  return std::make_unique<PlainFeed>(table, columns, resources);
}

}  // namespace weir
