#pragma once

#include <memory>

#include "io/encoding_sink.hpp"

namespace weir {

[[nodiscard]] std::unique_ptr<Encoder> csv_encoder(Schema schema, char delimiter, bool guards_formulas);

/// One object per line or, with `as_array`, one array of them.
[[nodiscard]] std::unique_ptr<Encoder> json_encoder(Schema schema, bool as_array);

/// The schema must be fitted: see fit_types().
[[nodiscard]] std::unique_ptr<Encoder> parquet_encoder(Schema schema);
[[nodiscard]] std::unique_ptr<Encoder> ipc_encoder(Schema schema);

/// One sheet, typed cell by cell. What Excel cannot hold exactly as a number or date goes as text.
[[nodiscard]] std::unique_ptr<Encoder> xlsx_encoder(Schema schema);

}  // namespace weir
