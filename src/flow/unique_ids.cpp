#include "flow/unique_ids.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/uuid.hpp"
#include "table/key_reader.hpp"
#include "table/ordered_runs.hpp"
#include "table/output.hpp"
#include "table/parallel_scan.hpp"

namespace weir {
namespace {

struct IdGatherer {
  IdGatherer(const Source& table, const std::vector<std::size_t>& id, ChunkStore& store)
      : columns(id), reader(table, id), writer(store) {}

  void consume(const Batch& batch, Outbox& /*outbox*/) {
    for (std::size_t row = 0; row < batch.size; ++row) {
      const std::string_view key = reader.key(batch, row);
      if (has_missing_part(key)) {
        ++missing;
        continue;
      }
      cells.clear();
      cells.add(batch, columns, row);
      writer.add(batch.first_row + row, key, cells.bytes.view());
    }
  }

  static bool has_missing_part(std::string_view key) {
    for (const char* at = key.data(); at != key.data() + key.size();) {
      const Value part = unpack(at);
      if (part.is_null() || (part.tag == Tag::kText && trim(part.as_text()).empty())) return true;
    }
    return false;
  }

  std::vector<std::size_t> columns;
  KeyReader reader;
  Partitions::Writer writer;
  RowBlock cells;
  std::uint64_t missing = 0;
};

/// Writes one run: the cells and the packed count of each ID that these records repeat.
void write_repeats(const std::vector<std::string_view>& records, OrderedRuns::Writer& out) {
  struct Seen {
    std::uint64_t row;
    std::string_view cells;
    std::int64_t count;
  };
  KeyIndex index;
  std::vector<Seen> ids;
  for (const std::string_view bytes : records) {
    for_each_record(bytes, [&](const KeyedRecord& record) {
      const auto [id, is_new] = index.insert(record.key, record.hash);
      if (is_new) ids.push_back({record.row, record.payload, 0});
      if (record.row < ids[id].row) ids[id] = {record.row, record.payload, ids[id].count};
      ++ids[id].count;
    });
  }
  std::erase_if(ids, [](const Seen& id) { return id.count == 1; });
  std::ranges::sort(ids, {}, &Seen::row);
  Bytes count;
  for (const Seen& id : ids) {
    count.clear();
    count.add(Value::integer(id.count));
    out.add(id.row, id.cells, count.view());
  }
  out.end_run();
}

}  // namespace

IdCounts find_repeated_ids(const Source& table, const std::vector<std::string>& names, const SinkOpener& output,
                           const Resources& resources) {
  std::vector<std::size_t> columns;
  for (const std::size_t column : table.columns(names, "column")) {
    if (!std::ranges::contains(columns, column)) columns.push_back(column);
  }
  Schema schema = table.fields(columns);
  schema.push_back({.name = unused_name(schema, "occurrence"), .type = Type::kInteger});
  Outputs outputs;
  outputs.add("repeats", output, [&] { return schema; });

  ChunkStore store(resources.memory_for_rows());
  const auto scanned = scan_with<IdGatherer>(table, {.columns = columns, .stop_at_malformed = true}, resources, {},
                                             table, columns, store);
  IdCounts counts{.rows = scanned.summary.rows};
  Partitions partitions;
  for (const auto& worker : scanned.workers) {
    partitions.absorb(worker->writer);
    counts.missing += worker->missing;
  }

  OrderedRuns runs(store);
  for_each_partition(resources, [&](std::size_t /*thread*/, std::size_t partition) {
    OrderedRuns::Writer writer(runs);
    Bytes buffer;
    const std::size_t slices = count_slices(partitions.spilled(partition), resources);
    for (std::size_t slice = 0; slice < slices; ++slice)
      write_repeats(partitions.read(partition, slice, slices, store, buffer), writer);
  });

  RowBuffer rows(outputs.sinks()[0]);
  OrderedRuns::Merger merger(runs);
  while (const std::optional<KeyedRecord> repeat = merger.next()) {
    rows.bytes.append(repeat->key);
    rows.bytes.append(repeat->payload);
    rows.end_row();
    rows.relieve();
  }
  rows.flush();
  counts.duplicates = outputs.publish().front().rows;
  return counts;
}

std::uint64_t add_ids(const Source& table, const std::string& name, bool are_uuids, const SinkOpener& output,
                      const Resources& resources) {
  if (!find_name(table.column_names(), name).empty())
    throw Error(fmt::format("{} already has a column `{}`", table.name(), name), "give `column` another name");
  const std::vector<std::size_t> columns = table.all_columns();
  Schema schema = table.fields(columns);
  schema.push_back({.name = name, .type = are_uuids ? Type::kString : Type::kInteger});
  Outputs outputs;
  outputs.add("rows", output, [&] { return schema; });
  scan_in_parallel(table, {.columns = columns, .stop_at_malformed = true}, resources, outputs.sinks(),
                   [&](std::size_t /*thread*/, const Batch& batch, Outbox& outbox) {
                     RowBlock& out = outbox[0];
                     for (std::size_t row = 0; row < batch.size; ++row) {
                       out.add(batch, columns, row);
                       const auto number = static_cast<std::int64_t>(batch.first_row + row + 1);
                       out.add(are_uuids ? Value::text(random_uuid()) : Value::integer(number));
                       out.end_row();
                     }
                   });
  return outputs.publish().front().rows;
}

}  // namespace weir
