#pragma once

#include <filesystem>

namespace weir {

/// An owner-only folder in TMPDIR, for libraries and programs that need files with names. It goes with this
/// object, or with the process, however that ends.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lifeline_ = -1;
  int sweeper_ = 0;
};

}  // namespace weir
