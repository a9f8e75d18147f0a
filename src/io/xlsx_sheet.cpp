#include "io/xlsx_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/xml_stream.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{256} << 10;
constexpr std::size_t kMostRowBytes = std::size_t{64} << 20;
constexpr std::uint16_t kEndOfRow = 0;

class DataProbe : public XmlHandler {
 public:
  void open(std::string_view element, XmlAttributes /*attributes*/) override {
    in_cell_ |= element == "c";
    has_data_ |= in_cell_ && element == "f";
  }
  void close(std::string_view element) override { in_cell_ &= element != "c"; }
  void text(std::string_view piece) override { has_data_ |= in_cell_ && !trim(piece).empty(); }
  [[nodiscard]] bool has_enough() const override { return has_data_; }

 private:
  bool in_cell_ = false;
  bool has_data_ = false;
};

}  // namespace

/// Stores a row as a column number and a packed value for each cell, then kEndOfRow.
class SheetRows::Parser : public XmlHandler {
 public:
  Parser(SheetRows& rows, const ZipReader& zip, const Workbook& book, const CellRange& range)
      : rows_(&rows), zip_(&zip), book_(&book), range_(range), text_(zip) {}

  void open(std::string_view element, XmlAttributes attributes) override {
    if (in_cell_) {
      cell_.has_formula |= element == "f";
      cell_.has_value |= element == "v" || element == "is";
      // An inline string may have a <v> too, which repeats it.
      if (element != "v" || cell_.type != "inlineStr") text_.open(element);
    } else if (in_row_ && element == "c") {
      open_cell(attributes);
    } else if (in_data_ && !in_row_ && element == "row") {
      open_row(attributes["r"]);
    } else {
      in_data_ |= element == "sheetData";
    }
  }

  void text(std::string_view piece) override { text_.add(piece); }

  void close(std::string_view element) override {
    if (in_cell_) {
      element == "c" ? close_cell() : text_.close(element);
    } else if (in_row_ && element == "row") {
      close_row();
    } else if (element == "sheetData") {
      in_data_ = false;
    }
  }

  void flush() {
    if (packed_.size() > 0) rows_->chunks_.push_back(rows_->store_.keep(packed_.view()));
    // Shared strings let a small sheet stand for a great deal of text.
    stored_ += packed_.size();
    if (stored_ > kMostSheetBytes) fail_too_large("the sheet's text", kMostSheetBytes);
    packed_.clear();
  }

 private:
  struct Cell {
    std::string type;
    std::size_t style = 0;
    bool has_formula = false;
    bool has_value = false;
  };

  void open_row(std::string_view given) {
    const std::size_t row = given.empty() ? at_.row + 1 : parse_index(given).value_or(0);
    if (row <= at_.row || row > kSheetRows)
      zip_->fail(fmt::format("the row after row {} is out of order, or off the sheet", at_.row));
    at_ = {.row = row};
    is_row_numbered_ = !given.empty();
    row_start_ = packed_.size();
    empty_strings_ = 0;
    in_row_ = true;
  }

  void close_row() {
    in_row_ = false;
    if (packed_.size() == row_start_ && empty_strings_ != 1) return;
    packed_.append_raw(kEndOfRow);
    rows_->numbers_.push_back(static_cast<std::uint32_t>(at_.row));
    if (packed_.size() >= kChunkBytes) flush();
  }

  void open_cell(XmlAttributes attributes) {
    const std::string_view given = attributes["r"];
    const CellPlace place =
        given.empty() ? CellPlace{at_.row, at_.column + 1} : CellPlace::parse(given).value_or(CellPlace{});
    if (!is_row_numbered_ && at_.column == 0) at_.row = std::max(at_.row, place.row);
    if (place.row != at_.row || place.column <= at_.column || place.column > kSheetColumns)
      zip_->fail(fmt::format("a cell in row {} is out of order, or off the sheet", at_.row));
    at_ = place;
    cell_ = {.type = std::string(attributes["t"]), .style = parse_index(attributes["s"]).value_or(0)};
    text_.clear();
    in_cell_ = true;
  }

  void close_cell() {
    in_cell_ = false;
    if (at_.row < range_.first.row || at_.row > range_.last.row || at_.column < range_.first.column ||
        at_.column > range_.last.column)
      return;
    const std::string_view text = spelling(text_.view());
    const bool is_string =
        cell_.has_value && (cell_.type == "str" || cell_.type == "inlineStr" || cell_.type == "s");
    if (text.empty() && (is_string || !cell_.has_formula)) {
      if (is_string && cell_.type == "inlineStr") ++empty_strings_;
      return;
    }
    packed_.append_raw(static_cast<std::uint16_t>(at_.column));
    packed_.add(text.empty() ? Value::of(Tag::kError) : Value::text(text));
    if (packed_.size() - row_start_ > kMostRowBytes) fail_too_large("a row", kMostRowBytes);
    if (rows_->last_rows_.size() <= at_.column) rows_->last_rows_.resize(at_.column + 1);
    rows_->last_rows_[at_.column] = at_.row;
  }

  std::string_view spelling(std::string_view stored) {
    const std::string_view type = cell_.type;
    if (type == "inlineStr" || type == "str") return stored;
    stored = trim(stored);
    if (stored.empty() || type == "e" || type == "d") return stored;
    if (type == "s") {
      if (const auto text = book_->shared_string(parse_index(stored).value_or(SIZE_MAX))) return *text;
      fail_cell("points to a shared string that is missing");
    }
    if (type == "b") {
      const Value truth = parse_boolean(stored);
      if (truth.is_null()) fail_cell("is a boolean that is neither true nor false");
      return truth.is_true() ? "true" : "false";
    }
    if (!type.empty() && type != "n") fail_cell("has an unknown type");
    const bool is_styled = cell_.style < book_->styles.size();
    if (!is_styled && cell_.style > 0) fail_cell("points to a style that is missing");
    number_.clear();
    append_stored_number(number_, stored, is_styled ? book_->styles[cell_.style] : NumberStyle{},
                         book_->counts_from_1904);
    return number_;
  }

  [[noreturn]] void fail_cell(std::string_view fault) const {
    zip_->fail(fmt::format("cell {} {}", at_.text(), fault));
  }

  [[noreturn]] void fail_too_large(std::string_view what, std::uint64_t limit) const {
    throw Error(fmt::format("{}, row {}: {} is past the limit of {} MiB", zip_->name(), at_.row, what,
                            with_commas(limit >> 20)));
  }

  SheetRows* rows_;
  const ZipReader* zip_;
  const Workbook* book_;
  CellRange range_;
  CellText text_;
  CellPlace at_;
  Cell cell_;
  std::string number_;
  Bytes packed_;
  std::uint64_t stored_ = 0;
  std::size_t row_start_ = 0;
  std::size_t empty_strings_ = 0;
  bool is_row_numbered_ = false;
  bool in_data_ = false;
  bool in_row_ = false;
  bool in_cell_ = false;
};

SheetRows::SheetRows(ZipReader& zip, const Workbook& book, const Workbook::Sheet& sheet, const CellRange& range) {
  Parser parser(*this, zip, book, range);
  parse_xml(zip, sheet.member, kMostSheetBytes, parser);
  parser.flush();
}

void SheetRows::for_each(const std::function<bool(const SheetRow&)>& visit) const {
  Bytes buffer;
  SheetRow row;
  auto number = numbers_.begin();
  for (const Chunk& chunk : chunks_) {
    const std::string_view packed = store_.read(chunk, buffer);
    for (const char* in = packed.begin(); in != packed.end();) {
      row.number = *number++;
      row.cells.clear();
      while (const auto column = load<std::uint16_t>(std::exchange(in, in + sizeof kEndOfRow))) {
        row.cells.resize(column);
        row.cells.push_back(unpack(in));
      }
      if (!visit(row)) return;
    }
  }
}

std::pair<std::size_t, std::size_t> SheetRows::columns_from(std::size_t row) const {
  std::pair<std::size_t, std::size_t> columns{1, 0};
  for (std::size_t column = 1; column < last_rows_.size(); ++column) {
    if (last_rows_[column] >= row) columns = {columns.second == 0 ? column : columns.first, column};
  }
  return columns;
}

bool holds_data(ZipReader& zip, const Workbook::Sheet& sheet) {
  DataProbe probe;
  parse_xml(zip, sheet.member, kMostSheetBytes, probe);
  return probe.has_enough();
}

}  // namespace weir
