#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace weir {

class ZipHandle;

/// Reads the members of a zip archive. Their names match in any letter case.
class ZipReader {
 public:
  /// Errors call the archive `name`.
  ZipReader(File file, std::string name);
  ~ZipReader();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has(const std::string& member);
  /// Gives `take` the member piece by piece, until it returns false. Throws if the member is absent, fails its
  /// checksum, or inflates past `most_bytes`, whatever size it declares.
  void read(const std::string& member, std::uint64_t most_bytes,
            const std::function<bool(std::string_view)>& take);
  /// Throws an Error that says what is wrong with the archive's contents.
  [[noreturn]] void fail(std::string_view fault) const;

 private:
  File file_;
  std::string name_;
  std::unique_ptr<ZipHandle> zip_;
};

/// Builds a zip archive in a temporary file. Members must stay under 4 GiB, since not every reader knows Zip64.
class ZipWriter {
 public:
  ZipWriter();
  ~ZipWriter();

  /// Ends the member before, if any.
  void start(const char* member);
  void write(std::string_view bytes);
  /// Ends the archive and copies it to `out`.
  void finish(File& out);

 private:
  void end_member();

  File file_ = File::temporary();
  std::unique_ptr<ZipHandle> zip_;
};

}  // namespace weir
