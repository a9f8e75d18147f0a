#pragma once

#include <functional>
#include <memory>

#include "table/sink.hpp"
#include "table/source.hpp"

namespace weir {

/// Writes every row, as the requested columns in the order of the request, calling `relieve()` between rows. If
/// the scan is dropped early, that throws; the producer must let any exception out, by way of its library if need
/// be.
using RowProducer = std::function<void(RowBuffer& out)>;

/// A scan of a format that can be read only front to back. `produce` runs on a thread of its own, a little ahead
/// of the readers. `width` is the number of columns in the table.
[[nodiscard]] std::unique_ptr<Scan> pushed_scan(std::size_t width, const ScanRequest& request,
                                                const Resources& resources,
                                                std::optional<std::uint64_t> expected_rows, RowProducer produce);

}  // namespace weir
