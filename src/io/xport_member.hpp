#pragma once

#include <cstdint>
#include <string>

#include "base/file.hpp"
#include "io/readstat_parse.hpp"

namespace weir {

/// One table of a SAS transport file, shown as a file that holds no other. ReadStat would take the later tables
/// for rows of the first, and would not notice that a file ends in the middle of a row.
class XportMember : public SasView {
 public:
  /// Finds the table named `table`, which may be empty if there is only one. `file` must outlive this.
  XportMember(const File& file, std::string name, const std::string& table);

  [[nodiscard]] const std::string& table() const { return extent_.table; }
  /// Throws Error if the table does not end with a whole row.
  [[nodiscard]] std::uint64_t count_rows(std::uint64_t row_size) const;

  [[nodiscard]] std::uint64_t size() const override;
  void read(std::uint64_t offset, std::span<char> into) override;

  struct Extent {
    std::string table;
    std::uint64_t start = 0;
    std::uint64_t first_row = 0;
    std::uint64_t end = 0;
    /// 0 unless the file says, as only version 8 can.
    std::uint64_t stated_rows = 0;
  };

 private:
  const File* file_;
  std::string name_;
  Extent extent_;
  /// ReadStat asks for a row at a time.
  std::string buffer_;
  std::uint64_t buffer_start_ = 0;
};

}  // namespace weir
