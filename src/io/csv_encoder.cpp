#include <algorithm>
#include <atomic>

#include "io/encoders.hpp"
#include "table/cell.hpp"

namespace weir {
namespace {

bool would_run_as_formula(std::string_view text) {
  if (text.empty() || !std::string_view("=+-@\t\r").contains(text[0])) return false;
  Arena arena;
  return parse_number_with_mark(text, DecimalMark::kPoint, arena).is_null() &&
         parse_number_with_mark(text, DecimalMark::kComma, arena).is_null();
}

class CsvEncoder : public Encoder {
 public:
  CsvEncoder(Schema schema, char delimiter, bool guards_formulas)
      : schema_(std::move(schema)), delimiter_(delimiter), guards_formulas_(guards_formulas) {
    for (const char c : {delimiter, '"', '\n', '\r'}) needs_quotes_[static_cast<unsigned char>(c)] = true;
    // A spreadsheet may be set to split at these too, and a reader of one column has no other delimiter to go by.
    if (guards_formulas || schema_.size() == 1) {
      for (const char c : {',', ';', '\t', '|'}) needs_quotes_[static_cast<unsigned char>(c)] = true;
    }
  }

  void begin(File& file) override {
    std::string header;
    for (const Field& field : schema_) {
      if (&field != &schema_.front()) header += delimiter_;
      append_text(header, field.name);
    }
    file.write(header + '\n');
  }

  [[nodiscard]] std::string encode(std::span<const RowBlock> group) const override {
    std::string out;
    out.reserve(group_bytes() * 2);
    for (const RowBlock& block : group) {
      const char* in = block.bytes.view().data();
      for (std::size_t row = 0; row < block.rows; ++row) append_row(out, in);
    }
    return out;
  }

  [[nodiscard]] std::uint64_t guarded_cells() const override { return guarded_; }

 private:
  void append_row(std::string& out, const char*& in) const {
    const std::size_t start = out.size();
    for (const Field& field : schema_) {
      const Value cell = unpack(in);
      if (guards_formulas_ && cell.is_spelled_null() && cell.size == 0) {
        out += "\"\"";  // So that a report shows an empty string apart from NULL.
      } else if (cell.tag == Tag::kText || cell.is_spelled_null()) {
        append_text(out, cell.as_text());
      } else {
        append_cell(out, cell, field);
      }
      out += delimiter_;
    }
    out.back() = '\n';
    // Bare separators would be read back as a blank line, not as a row.
    if (out.size() - start == schema_.size()) out.insert(start, "\"\"");
  }

  void append_text(std::string& out, std::string_view text) const {
    const bool is_guarded = guards_formulas_ && would_run_as_formula(text);
    bool is_quoted = false;
    for (const char c : text) is_quoted |= needs_quotes_[static_cast<unsigned char>(c)];
    if (is_quoted) out += '"';
    if (is_guarded) {
      out += '\'';
      ++guarded_;
    }
    for (std::size_t quote = is_quoted ? text.find('"') : std::string_view::npos; quote != std::string_view::npos;
         quote = text.find('"')) {
      out.append(text.substr(0, quote + 1)) += '"';
      text.remove_prefix(quote + 1);
    }
    out += text;
    if (is_quoted) out += '"';
  }

  Schema schema_;
  char delimiter_;
  bool guards_formulas_;
  std::array<bool, 256> needs_quotes_{};
  mutable std::atomic<std::uint64_t> guarded_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> csv_encoder(Schema schema, char delimiter, bool guards_formulas) {
  return std::make_unique<CsvEncoder>(std::move(schema), delimiter, guards_formulas);
}

}  // namespace weir
