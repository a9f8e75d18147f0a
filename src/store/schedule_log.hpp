#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sqlite.hpp"
#include "store/folder_lock.hpp"

// The runs of schedules, and their place in the history. Times are dates, in UTC.

namespace weir {

struct ScheduledRun {
  /// Stores hold these numbers. kInterrupted: its process ended before it did.
  enum class Status : std::uint8_t { kPassed, kFailed, kError, kSkipped, kRunning, kInterrupted };

  Status status = Status::kRunning;
  /// What it found in counts, or why it was skipped or could not run.
  std::string note;
  /// The first of the schedule's times that it stands for.
  std::int64_t due = 0;
  std::int64_t at = 0;
};

[[nodiscard]] std::string_view status_name(ScheduledRun::Status status);

/// What has become of one schedule's times.
class ScheduleLog {
 public:
  /// `folder` is the project's `.weir`. A schedule that is new to the store starts from `now`.
  ScheduleLog(const std::filesystem::path& folder, const std::string& name, std::int64_t now);

  /// Takes the sole right to run the schedule, among all processes, until this object ends. False if it is taken.
  [[nodiscard]] bool claim();

  /// Every time up to this one has been dealt with.
  [[nodiscard]] std::int64_t handled_until() const;
  /// The start of the last run that passed or failed.
  [[nodiscard]] std::optional<std::int64_t> last_done() const;

  /// Deals with all times up to the run's start. These two need the claim.
  void start(const ScheduledRun& run);
  void finish(const ScheduledRun& run);

 private:
  std::filesystem::path folder_;
  Sqlite database_;
  std::int64_t id_ = 0;
  std::optional<FolderLock> claim_;
};

/// A schedule's past and future.
struct ScheduleOverview {
  std::string name;
  std::string cron;
  std::string zone;
  std::string job;
  /// The first lies in the past if a run is still to be made up for.
  std::vector<std::int64_t> next;
  /// Oldest first.
  std::vector<ScheduledRun> runs;
};

struct SchedulePast {
  /// Nothing if no scheduler has met it.
  std::optional<std::int64_t> handled_until;
  /// Oldest first.
  std::vector<ScheduledRun> runs;
};

/// Creates nothing.
[[nodiscard]] SchedulePast read_schedule(const std::filesystem::path& folder, const std::string& name,
                                         std::size_t most_runs);

}  // namespace weir
