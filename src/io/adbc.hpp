#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/resources.hpp"

namespace weir {

/// One connection, which copies share, through an ADBC driver, which is loaded when first named. Use from one
/// thread at a time. The database's complaints are thrown as ArrowFailure, those in the middle of a result too.
class AdbcSession {
 public:
  using Settings = std::vector<std::pair<std::string, std::string>>;

  /// `settings` name the `driver`, and whatever that needs. With `finds_installed_driver`, the name may be that of
  /// a manifest in one of ADBC's usual folders.
  explicit AdbcSession(const Settings& settings, bool finds_installed_driver = false);

  /// DuckDB, on the file at `path` or else in memory. It installs nothing, and keeps within `resources`.
  [[nodiscard]] static AdbcSession duckdb(const Resources& resources, const std::string& path = {},
                                          bool is_writable = false);

  /// Returns the number of rows changed, or -1 if the driver does not say.
  std::int64_t execute(const std::string& sql);
  /// The result streams, and keeps the connection open.
  [[nodiscard]] std::shared_ptr<arrow::RecordBatchReader> query(const std::string& sql);
  /// The cells of a small result whose columns are all text, row after row.
  [[nodiscard]] std::vector<std::string> texts(const std::string& sql);
  /// Creates a table from a stream.
  void ingest(const std::string& table, const std::shared_ptr<arrow::RecordBatchReader>& rows);

 private:
  struct Handles;
  class Statement;

  std::shared_ptr<Handles> handles_;
};

}  // namespace weir
