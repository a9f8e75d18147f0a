#pragma once

#include <arrow/io/type_fwd.h>

#include <memory>
#include <string>

#include "table/source.hpp"

namespace weir {

[[nodiscard]] std::unique_ptr<Source> open_parquet(std::shared_ptr<arrow::io::RandomAccessFile> file,
                                                   const std::string& name);

}  // namespace weir
