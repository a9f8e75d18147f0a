#pragma once

#include "io/csv_tokenizer.hpp"
#include "io/table_layout.hpp"

namespace weir {

/// The most columns in a table of text.
inline constexpr std::size_t kMostColumns = 100'000;

/// All that is needed to read the rows of one text file.
struct CsvDialect {
  CsvSyntax syntax;
  TableLayout layout;
  bool keeps_blank_rows = false;
  /// The bytes that hold the rows, and the line that they start on.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t first_line = 1;
};

/// Decides, from the start and the end of a UTF-8 file, what `options` leave open.
[[nodiscard]] CsvDialect sniff_csv(const File& file, const std::string& name, const ReadOptions& options);

/// Throws the Error for invalid UTF-8 if `text`, which starts on `line`, has any.
void require_utf8(std::string_view text, std::uint64_t line, const std::string& name);

[[noreturn]] void fail_long_record(std::uint64_t line, const std::string& name);

}  // namespace weir
