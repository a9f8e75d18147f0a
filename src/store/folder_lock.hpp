#pragma once

#include <dirent.h>

#include <filesystem>
#include <memory>
#include <optional>

namespace weir {

/// An exclusive lock on a folder, among threads and processes. It ends with this object, or with the process,
/// however that ends.
class FolderLock {
 public:
  /// Waits for its turn.
  explicit FolderLock(const std::filesystem::path& folder);

  /// Nothing if it is held.
  [[nodiscard]] static std::optional<FolderLock> try_lock(const std::filesystem::path& folder);
  [[nodiscard]] static bool is_held(const std::filesystem::path& folder);

 private:
  FolderLock() = default;

  std::shared_ptr<DIR> folder_;
};

}  // namespace weir
