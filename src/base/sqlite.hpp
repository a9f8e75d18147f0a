#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include "base/value.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace weir {

/// A connection to a SQLite file. Every failure is an Error that names it. Each statement is for one thread.
class Sqlite {
 public:
  class Statement {
   public:
    /// Starts afresh with these parameters, whose text is copied. Dates and booleans are integers.
    Statement& bind(std::initializer_list<Value> parameters);
    /// Whether there is another row.
    bool step();
    /// NULL, an integer, a real, or text or a blob as text, which lives until the next step.
    [[nodiscard]] Value operator[](std::size_t column) const;
    [[nodiscard]] sqlite3_stmt* handle() const { return handle_.get(); }

   private:
    friend class Sqlite;
    const Sqlite* owner_ = nullptr;
    std::shared_ptr<sqlite3_stmt> handle_;
  };

  /// A writable one is created if need be. It waits a while for other processes' locks.
  Sqlite(const std::string& path, std::string name, bool is_writable);

  /// `sql` is one statement.
  [[nodiscard]] Statement prepare(const std::string& sql, std::initializer_list<Value> parameters = {}) const;
  /// Runs any number of statements, and returns how many rows they changed.
  std::int64_t execute(const std::string& sql) const;

 private:
  void check(int status) const;

  std::string name_;
  std::shared_ptr<sqlite3> handle_;
};

}  // namespace weir
