#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "io/readstat_parse.hpp"

namespace weir {

/// A sas7bdat file, with what ReadStat 1.1.9 does not know: which rows are deleted. It reports those of an
/// uncompressed file as data, and fails at those of a compressed one.
///
/// A page has a head, pointers to subheaders, and rows. An uncompressed page may end with a bit for each row, set
/// if that is deleted. A compressed row is a subheader, and its pointer has the mark.
class SasPages : public SasView {
 public:
  /// Throws Error unless `file`, which must outlive this, is a sas7bdat file with all its pages.
  SasPages(const File& file, std::string name);

  /// As the file states them.
  [[nodiscard]] std::uint64_t live_rows() const { return stored_rows_ - deleted_rows_; }
  [[nodiscard]] std::uint64_t deleted_rows() const { return deleted_rows_; }

  [[nodiscard]] std::uint64_t size() const override { return header_size_ + (page_count_ * page_size_); }
  void read(std::uint64_t offset, std::span<char> into) override;
  [[nodiscard]] bool next_row_is_deleted() override;
  void finish() override;

 private:
  void read_header();
  void find_row_counts();
  /// Also hides the page's deleted compressed rows, and finds its other deleted ones.
  void load_page(std::uint64_t index);
  /// Returns the number of compressed rows, deleted or not.
  std::uint64_t hide_deleted_subheaders();
  void find_deleted_rows();

  [[nodiscard]] std::string_view bytes(std::uint64_t at, std::uint64_t count) const;
  [[nodiscard]] std::uint64_t number(std::uint64_t at, std::uint64_t width) const;
  [[nodiscard]] std::uint64_t page_type() const { return number(4 * word_, 2); }
  [[nodiscard]] std::uint64_t subheader_count() const;
  /// How many rows of the page are not subheaders.
  [[nodiscard]] std::uint64_t plain_rows() const;
  /// Where a pointer starts. It has an offset, a length and a byte that says how the subheader is stored.
  [[nodiscard]] std::uint64_t pointer(std::uint64_t index) const { return (4 * word_) + 8 + (index * 3 * word_); }

  const File* file_;
  std::string name_;
  bool is_little_endian_ = true;
  std::uint64_t word_ = 4;
  std::uint64_t header_size_ = 0;
  std::uint64_t page_size_ = 0;
  std::uint64_t page_count_ = 0;
  std::uint64_t row_size_ = 0;
  std::uint64_t stored_rows_ = 0;
  std::uint64_t deleted_rows_ = 0;

  std::string page_;
  /// For each row of the page, or empty if none is deleted.
  std::vector<bool> is_deleted_;
  std::size_t next_row_ = 0;
  /// The leading pages that have been loaded, and their rows.
  std::uint64_t pages_counted_ = 0;
  std::uint64_t rows_counted_ = 0;
};

inline constexpr const char* kRewriteInSasHelp = "write a fresh copy in SAS: `data new; set old; run;`";

}  // namespace weir
