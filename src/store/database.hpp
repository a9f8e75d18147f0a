#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "base/sqlite.hpp"

// The store's folder and its database. For the files of this folder only.

namespace weir {

/// Opens the database in `folder`, in the current format, making both if need be.
[[nodiscard]] Sqlite create_database(const std::filesystem::path& folder);
/// As create_database(), but gives an empty one in memory if there is none.
[[nodiscard]] Sqlite open_database(const std::filesystem::path& folder);

/// Makes a folder that only its owner can enter, unless it exists.
void create_private_folder(const std::filesystem::path& folder);

/// Undoes its changes unless it is committed. Reads within one all see the same state.
class Transaction {
 public:
  enum class Mode : bool { kRead, kWrite };

  Transaction(const Sqlite& database, Mode mode);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  const Sqlite* database_;
};

}  // namespace weir
