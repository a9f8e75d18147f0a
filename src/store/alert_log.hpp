#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/sqlite.hpp"
#include "store/folder_lock.hpp"

namespace weir {

/// A message that was sent, or could not be.
struct Delivery {
  /// In UTC.
  std::int64_t at = 0;
  std::string channel;
  std::string subject;
  /// Empty if it arrived.
  std::string error;
};

/// What each channel has been told. Among all processes there is one at a time, so that two runs do not both tell
/// of a change. It keeps no run from being recorded.
class AlertLog {
 public:
  /// The state of each topic.
  using States = std::map<std::string, std::string>;

  /// `folder` is the project's `.weir`. Waits for its turn.
  explicit AlertLog(const std::filesystem::path& folder);

  [[nodiscard]] States heard(const std::string& channel) const;
  /// Only if the message arrived does its channel count as having heard `told`.
  void record(const Delivery& delivery, const States& told);

 private:
  Sqlite database_;
  FolderLock turn_;
};

/// The last `most`, oldest first.
[[nodiscard]] std::vector<Delivery> read_deliveries(const std::filesystem::path& folder, std::size_t most);

}  // namespace weir
