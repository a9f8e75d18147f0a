#pragma once

#include <arrow/type_fwd.h>

#include <functional>
#include <memory>

#include "base/error.hpp"
#include "table/source.hpp"

namespace weir {

/// An Arrow stream that holds some columns of a table.
struct ArrowRows {
  std::shared_ptr<arrow::RecordBatchReader> batches;
  /// For each requested column, its position in the stream.
  std::vector<std::size_t> positions;
  /// The Error for a failure of the stream.
  std::function<Error(const std::string& cause)> explain;
  /// Its batches come from a file, and may point anywhere.
  bool needs_validation = false;
};

/// `width` is the number of columns in the table.
[[nodiscard]] std::unique_ptr<Scan> arrow_scan(ArrowRows rows, std::size_t width, const ScanRequest& request,
                                               const Resources& resources);

[[nodiscard]] Schema schema_of(const arrow::Schema& schema);

/// A table that can be scanned only once.
[[nodiscard]] std::unique_ptr<Source> stream_source(std::string name,
                                                    std::shared_ptr<arrow::RecordBatchReader> batches,
                                                    std::function<Error(const std::string&)> explain);

}  // namespace weir
