#pragma once

#include <memory>
#include <string>

#include "io/format.hpp"
#include "io/read_options.hpp"
#include "table/database.hpp"

namespace weir {

[[nodiscard]] bool is_postgres_url(std::string_view location);

/// Connects to a PostgreSQL URL, a SQLite or DuckDB file, or with `driver` to whatever that takes.
[[nodiscard]] std::shared_ptr<Database> connect_database(const std::string& location, const std::string& driver,
                                                         bool is_writable);

/// The table or query that the options name, or else the only table. `name` is what to call the database.
[[nodiscard]] std::unique_ptr<Source> open_database_table(Database& database, const std::string& name,
                                                          const ReadOptions& options);

// For connect_database(), and for files that are already open.
[[nodiscard]] std::shared_ptr<Database> connect_sqlite(const std::string& path, std::string name,
                                                       bool is_writable);
[[nodiscard]] std::shared_ptr<Database> connect_duckdb(const std::string& path, std::string name,
                                                       bool is_writable);
[[nodiscard]] std::shared_ptr<Database> connect_postgres(const std::string& url, bool is_writable);
[[nodiscard]] std::shared_ptr<Database> connect_by_driver(const std::string& driver, const std::string& uri);

}  // namespace weir
