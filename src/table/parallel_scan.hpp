#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "table/sequencer.hpp"
#include "table/source.hpp"

namespace weir {

using BatchConsumer = std::function<void(std::size_t thread, const Batch&, Outbox&)>;

/// Gives every batch of a table to `consume`, on `resources.threads` threads. Each thread sees its batches in
/// table order, and what is put in the Outbox reaches `sinks` in table order.
ReadSummary scan_in_parallel(const Source& source, const ScanRequest& request, const Resources& resources,
                             std::span<Sink* const> sinks, const BatchConsumer& consume);

template <class Worker>
struct Scanned {
  /// One for each thread that got a batch; ready to be merged.
  std::vector<std::unique_ptr<Worker>> workers;
  ReadSummary summary;
};

/// As scan_in_parallel(), with a `Worker(arguments...)` for each thread, whose `consume(batch, outbox)` is called.
template <class Worker, class... Arguments>
Scanned<Worker> scan_with(const Source& source, const ScanRequest& request, const Resources& resources,
                          std::span<Sink* const> sinks, Arguments&... arguments) {
  Scanned<Worker> scanned;
  scanned.workers.resize(resources.threads);
  scanned.summary = scan_in_parallel(source, request, resources, sinks,
                                     [&](std::size_t thread, const Batch& batch, Outbox& outbox) {
                                       std::unique_ptr<Worker>& worker = scanned.workers[thread];
                                       if (!worker) worker = std::make_unique<Worker>(arguments...);
                                       worker->consume(batch, outbox);
                                     });
  std::erase(scanned.workers, nullptr);
  return scanned;
}

/// Writes these columns of every row to `sink`, which it does not finish. A malformed record is an Error.
ReadSummary copy_rows(const Source& source, const std::vector<std::size_t>& columns, const Resources& resources,
                      Sink& sink);

}  // namespace weir
