#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <span>

#include "table/rows.hpp"
#include "table/schema.hpp"

// From weir's types and rows to Arrow's. The schema must be fitted: see fit_types().

namespace weir {

[[nodiscard]] std::shared_ptr<arrow::Schema> arrow_schema(const Schema& schema);

[[nodiscard]] std::shared_ptr<arrow::RecordBatch> arrow_batch(const Schema& schema,
                                                              std::span<const RowBlock> rows);

}  // namespace weir
