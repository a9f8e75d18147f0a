#include "io/sas_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "io/sas_formats.hpp"
#include "io/sas_pages.hpp"
#include "io/xport_member.hpp"
#include "table/pushed_scan.hpp"

namespace weir {
namespace {

using View = std::variant<SasPages, XportMember>;

struct Variable {
  std::string name;
  std::string format;
  SasKind kind;
  std::size_t width;
};

Variable describe(readstat_variable_t& variable) {
  const bool is_text = readstat_variable_get_type(&variable) == READSTAT_TYPE_STRING;
  return {.name = variable.name,
          .format = variable.format,
          .kind = is_text ? SasKind::kText : sas_kind_of_format(variable.format),
          .width = readstat_variable_get_storage_width(&variable)};
}

SasView& bytes_of(View& view) {
  return std::visit([](SasView& each) -> SasView& { return each; }, view);
}

class SasSource : public Source {
 public:
  SasSource(File file, std::string name, Format format, const ReadOptions& options)
      : Source(std::move(name)),
        file_(std::move(file)),
        view_(format == Format::kSas ? View(SasPages(file_, this->name()))
                                     : View(XportMember(file_, this->name(), options.table))),
        parse_(format == Format::kSas ? readstat_parse_sas7bdat : readstat_parse_xport) {
    read_variables();
    settle_encoding(options.encoding);
    settle_schema();
    std::visit([this](const auto& view) { settle_rows(view); }, view_);
  }

  [[nodiscard]] std::optional<std::uint64_t> known_rows() const override { return rows_; }

  [[nodiscard]] std::unique_ptr<Scan> scan(const ScanRequest& request, const Resources& resources) const override {
    ScanRequest in_file_order = request;
    std::ranges::sort(in_file_order.columns);
    return pushed_scan(variables_.size(), in_file_order, resources, rows_,
                       [this, columns = in_file_order.columns](RowBuffer& out) { produce(columns, out); });
  }

 private:
  void require(readstat_error_t status) const {
    if (status != READSTAT_OK)
      throw Error(fmt::format("cannot read {} as a SAS file: {}", name(), readstat_error_message(status)));
  }

  void read_variables() {
    const auto on_metadata = [this](readstat_metadata_t& metadata) {
      if (const char* const declared = readstat_get_file_encoding(&metadata)) encoding_ = declared;
    };
    const auto on_variable = [this](readstat_variable_t& variable) {
      variables_.push_back(describe(variable));
      return true;
    };
    View view = view_;
    require(parse_with_readstat(parse_, bytes_of(view), {.metadata = on_metadata, .variable = on_variable}));
    if (variables_.empty()) throw Error(name() + " has no columns");
  }

  void settle_encoding(const std::string& chosen) {
    const char* reason = encoding_.empty() ? "a transport file declares none" : "the file declares it";
    if (!chosen.empty()) {
      encoding_ = chosen;
      reason = "given by --encoding";
    }
    if (encoding_.empty()) encoding_ = "UTF-8";
    note({"encoding", encoding_, reason});
  }

  void settle_schema() {
    Decoder decoder(encoding_);
    Schema schema;
    for (const Variable& variable : variables_) {
      const auto decoded = decoder.decode(variable.name);
      if (!decoded)
        throw Error(fmt::format("{}: a column's name is not valid {}", name(), encoding_), kEncodingHelp);
      Field& field = schema.emplace_back(sas_field(variable.kind));
      field.name = *decoded;
      if (variable.kind == SasKind::kText) continue;
      // ReadStat would give every value of such a column as missing.
      if (variable.width < 3 || variable.width > 8) {
        throw Error(fmt::format("{}: the numbers of `{}` take {}, and only 3 to 8 can be read", name(), field.name,
                                count_of(variable.width, "byte")));
      }
      if (variable.kind != SasKind::kNumber) {
        note({fmt::format("column `{}`", field.name), variable.kind == SasKind::kTime ? "times, as text" : "dates",
              "its SAS format is " + printable(variable.format)});
      }
    }
    set_schema(std::move(schema));
  }

  void settle_rows(const SasPages& pages) {
    rows_ = pages.live_rows();
    has_deleted_rows_ = pages.deleted_rows() > 0;
    if (has_deleted_rows_)
      note({"deleted rows", with_commas(pages.deleted_rows()) + " left out", "SAS marks them as deleted"});
  }

  void settle_rows(const XportMember& member) {
    std::uint64_t row_size = 0;
    for (const Variable& variable : variables_) row_size += variable.width;
    if (row_size == 0) throw damaged_sas_file(name(), "its columns have no width");
    rows_ = member.count_rows(row_size);
    may_end_blank_ =
        std::ranges::all_of(variables_, [](const Variable& each) { return each.kind == SasKind::kText; });
    note({"table", member.table(), "the transport file names it"});
  }

  /// `columns` ascend.
  void produce(const std::vector<std::size_t>& columns, RowBuffer& out) const {
    // Rows show only through their values, so a scan of no column still reads one.
    const std::size_t first = columns.empty() ? 0 : columns.front();
    const std::size_t last = columns.empty() ? 0 : columns.back();
    View view = view_;
    SasView& bytes = bytes_of(view);
    Decoder decoder(encoding_);
    std::string scratch;
    std::uint64_t rows = 0;
    bool is_deleted = false;
    const auto end_row = [&] {
      ++rows;
      out.end_row();
      out.relieve();
    };
    const auto on_variable = [&](readstat_variable_t& variable) {
      const auto column = static_cast<std::size_t>(variable.index);
      return column == first || std::ranges::binary_search(columns, column);
    };
    const auto on_value = [&](std::size_t column, const readstat_value_t& value) {
      if (column == first) is_deleted = bytes.next_row_is_deleted();
      if (is_deleted) return;
      if (columns.empty()) return end_row();
      if (const SasKind kind = variables_[column].kind; kind == SasKind::kText) {
        out.add(text_of(value.v.string_value, decoder, column, rows));
      } else {
        // Every missing value, `.A` to `.Z` and `._` too, is a NaN.
        out.add(std::isnan(value.v.double_value) ? Value{} : sas_cell(value.v.double_value, kind, scratch));
      }
      if (column == last) end_row();
    };
    const readstat_error_t status =
        parse_with_readstat(parse_, bytes, {.variable = on_variable, .value = on_value});
    // ReadStat's own count includes deleted rows that it was not shown.
    if (status != READSTAT_ERROR_ROW_COUNT_MISMATCH) require(status);
    bytes.finish();
    // ReadStat drops every blank row at the end of a transport file, even those too many to be its filling.
    while (may_end_blank_ && rows < rows_) {
      for (std::size_t i = 0; i < columns.size(); ++i) out.add(Value{});
      end_row();
    }
    require_all(rows);
  }

  [[nodiscard]] Value text_of(const char* bytes, Decoder& decoder, std::size_t column, std::uint64_t row) const {
    if (bytes == nullptr || *bytes == '\0') return {};
    if (const auto text = decoder.decode(bytes)) return Value::text(*text);
    throw Error(fmt::format("{}, row {}: the text of `{}` is not valid {}", name(), row + 1,
                            column_names()[column], encoding_),
                kEncodingHelp);
  }

  void require_all(std::uint64_t found) const {
    if (found == rows_) return;
    const std::string counts = fmt::format("it has {} but states {}", count_of(found, "row"), with_commas(rows_));
    if (!has_deleted_rows_) throw damaged_sas_file(name(), counts);
    throw Error(fmt::format("cannot tell which rows of {} are deleted: {}", name(), counts), kRewriteInSasHelp);
  }

  File file_;
  /// Each parse works on a copy.
  View view_;
  ReadStatFormat parse_;
  std::vector<Variable> variables_;
  std::string encoding_;
  std::uint64_t rows_ = 0;
  bool has_deleted_rows_ = false;
  bool may_end_blank_ = false;
};

}  // namespace

std::unique_ptr<Source> open_sas(File file, std::string name, Format format, const ReadOptions& options) {
  return std::make_unique<SasSource>(std::move(file), std::move(name), format, options);
}

}  // namespace weir
