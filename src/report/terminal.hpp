#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lang/diagnostic.hpp"
#include "table/output.hpp"
#include "table/source.hpp"

// The parts that every terminal report is made of.

namespace weir {

enum class Ink : std::uint8_t { kPlain, kBold, kFaint, kRed, kGreen, kYellow, kBlue };

struct Terminal {
  bool has_colour = false;
  std::size_t width = 100;

  [[nodiscard]] std::string paint(std::string_view text, Ink ink) const;
};

/// Text in aligned columns. Cells must be printable() already.
class TextTable {
 public:
  struct Cell {
    std::string text;
    Ink ink = Ink::kPlain;
  };

  /// A letter for each column: `l` or `r` aligns it. A column with nothing under its heading is left out.
  explicit TextTable(std::string alignment, const std::vector<std::string>& headings = {});

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  [[nodiscard]] std::string render(const Terminal& terminal, std::size_t indent = 2) const;

 private:
  std::string alignment_;
  bool has_headings_;
  std::vector<std::vector<Cell>> rows_;
};

/// printable(), with each run of white space as one space.
[[nodiscard]] std::string one_line(std::string_view text, std::size_t most);
/// "12.5%". Never "0%" or "100%" unless that is exact.
[[nodiscard]] std::string share(std::uint64_t part, std::uint64_t whole);
/// For reading at a glance: cents, or four digits of a small number, and commas.
[[nodiscard]] std::string short_number(double number);
/// with_commas(), but nothing for 0.
[[nodiscard]] std::string count_or_blank(std::uint64_t count);

/// The message, the text that it is about with a caret under it, and the help.
[[nodiscard]] std::string render_diagnostic(const Diagnostic& diagnostic, const Terminal& terminal,
                                            bool is_warning = false);

/// The malformed and skipped lines of a table; nothing if it has none.
[[nodiscard]] std::string render_irregular_lines(const TableSummary& table, const Terminal& terminal);

/// A line saying that `written` went to `path`, and that cells were guarded, if any were.
[[nodiscard]] std::string render_written(const Written& written, std::string_view path, const Terminal& terminal);

}  // namespace weir
