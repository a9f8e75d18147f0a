#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/xlsx_cells.hpp"
#include "io/zip_archive.hpp"

namespace weir {

/// Gathers the text of a cell or a shared string from its XML: all its runs, but not their phonetic readings.
class CellText {
 public:
  explicit CellText(const ZipReader& zip) : zip_(&zip) {}

  void open(std::string_view element);
  void close(std::string_view element);
  void add(std::string_view piece);
  void clear() { text_.clear(); }
  [[nodiscard]] std::string_view view() const { return text_; }

 private:
  const ZipReader* zip_;
  std::string text_;
  std::string run_;
  bool in_run_ = false;
  bool in_phonetics_ = false;
};

/// All of a workbook but the cells of its sheets.
struct Workbook {
  struct Sheet {
    std::string name;
    /// Its member of the archive.
    std::string member;
    bool is_hidden = false;
  };

  /// Throws if the archive is not a workbook.
  static Workbook read(ZipReader& zip);

  [[nodiscard]] std::optional<std::string_view> shared_string(std::size_t index) const;

  /// In the order of their tabs, without sheets that are only a chart.
  std::vector<Sheet> sheets;
  bool counts_from_1904 = false;
  /// By a cell's style index.
  std::vector<NumberStyle> styles;
  /// The shared strings end to end, and where each starts and the last ends.
  std::string strings;
  std::vector<std::uint32_t> string_starts{0};
};

/// Reads an index or a count. Nothing if the text is anything but digits.
[[nodiscard]] std::optional<std::size_t> parse_index(std::string_view text);

}  // namespace weir
