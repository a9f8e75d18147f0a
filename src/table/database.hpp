#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "table/source.hpp"

namespace weir {

/// One connection, for one thread at a time. Failures are Errors without credentials in them.
class Database {
 public:
  struct TableName {
    /// Empty where the database has no schemas, or for the usual one.
    std::string schema;
    std::string name;

    [[nodiscard]] std::string text() const { return schema.empty() ? name : schema + "." + name; }
  };

  virtual ~Database() = default;

  /// The result of a query, as its reader finds it. Each scan runs the query again, on a connection that nothing
  /// else is using unless `shares_connection`; then it must be read to its end before the next call.
  [[nodiscard]] virtual std::unique_ptr<Source> select(const std::string& sql, std::string name,
                                                       bool shares_connection) = 0;
  /// Returns the number of rows changed, or -1 if the database does not say.
  virtual std::int64_t execute(const std::string& sql) = 0;
  [[nodiscard]] virtual std::vector<TableName> tables() = 0;
  /// A value as SQL that can only be that value.
  [[nodiscard]] virtual std::string literal(Value value) const;
};

}  // namespace weir
