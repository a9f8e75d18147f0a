#include "io/xlsx_workbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "io/xml_stream.hpp"

namespace weir {
namespace {

constexpr std::uint64_t kMostStringsBytes = std::uint64_t{1} << 30;
constexpr std::uint64_t kMostOtherBytes = std::uint64_t{64} << 20;
constexpr std::size_t kMostCellBytes = std::size_t{1} << 20;

/// Calls `visit(parent, element, attributes)` for each element of a small member.
template <class Visit>
void for_each_element(ZipReader& zip, const std::string& member, Visit visit) {
  class Handler : public XmlHandler {
   public:
    explicit Handler(Visit& visit) : visit_(&visit) {}
    void open(std::string_view element, XmlAttributes attributes) override {
      (*visit_)(std::string_view(path_.back()), element, attributes);
      path_.emplace_back(element);
    }
    void close(std::string_view /*element*/) override { path_.pop_back(); }

   private:
    Visit* visit_;
    std::vector<std::string> path_{""};
  } handler(visit);
  parse_xml(zip, member, kMostOtherBytes, handler);
}

struct Link {
  /// The last word of its type, which is the same in strict and transitional workbooks.
  std::string type;
  std::string member;
};

/// By their IDs.
using Links = std::map<std::string, Link, std::less<>>;

/// What a member, or the whole archive for "", points to.
Links read_links(ZipReader& zip, const std::filesystem::path& from) {
  const std::filesystem::path folder = from.parent_path();
  const std::string member = folder / "_rels" / (from.filename().string() + ".rels");
  Links links;
  if (!zip.has(member)) return links;
  for_each_element(zip, member, [&](std::string_view, std::string_view element, XmlAttributes attributes) {
    if (element != "Relationship") return;
    const std::string_view type = attributes["Type"];
    links[std::string(attributes["Id"])] = {std::string(type.substr(type.rfind('/') + 1)),
                                            (folder / attributes["Target"]).lexically_normal().relative_path()};
  });
  return links;
}

/// Empty if there is no such link.
std::string linked_member(const Links& links, std::string_view type) {
  const auto found = std::ranges::find_if(links, [type](const auto& link) { return link.second.type == type; });
  return found == links.end() ? "" : found->second.member;
}

std::vector<NumberStyle> read_styles(ZipReader& zip, const std::string& member) {
  std::map<std::size_t, NumberStyle> custom;
  std::vector<std::size_t> ids;
  for_each_element(zip, member, [&](std::string_view parent, std::string_view element, XmlAttributes attributes) {
    const std::size_t id = parse_index(attributes["numFmtId"]).value_or(0);
    if (parent == "numFmts" && element == "numFmt") custom[id] = NumberStyle::of_code(attributes["formatCode"]);
    if (parent == "cellXfs" && element == "xf") ids.push_back(id);
  });
  std::vector<NumberStyle> styles;
  styles.reserve(ids.size());
  for (const std::size_t id : ids) styles.push_back(custom.contains(id) ? custom[id] : NumberStyle::built_in(id));
  return styles;
}

class SharedStrings : public XmlHandler {
 public:
  SharedStrings(const ZipReader& zip, Workbook& book) : text_(zip), book_(&book) {}

  void open(std::string_view element, XmlAttributes /*attributes*/) override { text_.open(element); }
  void text(std::string_view piece) override { text_.add(piece); }
  void close(std::string_view element) override {
    text_.close(element);
    if (element != "si") return;
    book_->strings += text_.view();
    book_->string_starts.push_back(static_cast<std::uint32_t>(book_->strings.size()));
    text_.clear();
  }

 private:
  CellText text_;
  Workbook* book_;
};

}  // namespace

void CellText::open(std::string_view element) {
  if (element == "rPh") in_phonetics_ = true;
  in_run_ = !in_phonetics_ && (element == "t" || element == "v");
}

void CellText::close(std::string_view element) {
  if (element == "rPh") in_phonetics_ = false;
  if (!std::exchange(in_run_, false)) return;
  unescape_cell_text(run_);
  text_ += run_;
  run_.clear();
}

void CellText::add(std::string_view piece) {
  if (!in_run_) return;
  run_ += piece;
  if (text_.size() + run_.size() > kMostCellBytes)
    throw Error(fmt::format("{}: a cell is longer than the limit of 1 MiB", zip_->name()));
}

Workbook Workbook::read(ZipReader& zip) {
  const std::string main = linked_member(read_links(zip, ""), "officeDocument");
  const Links links = main.ends_with(".xml") ? read_links(zip, main) : Links{};
  if (linked_member(links, "worksheet").empty()) {
    throw Error(fmt::format("{} is a zip archive, but not an .xlsx workbook", zip.name()),
                "unpack it or, if it is another kind of spreadsheet, save it as .xlsx");
  }
  Workbook book;
  for_each_element(zip, main, [&](std::string_view parent, std::string_view element, XmlAttributes attributes) {
    if (parent == "workbook" && element == "workbookPr")
      book.counts_from_1904 = attributes["date1904"] == "1" || attributes["date1904"] == "true";
    if (parent != "sheets" || element != "sheet" || attributes["id"].empty()) return;
    std::string name(attributes["name"]);
    unescape_cell_text(name);
    const auto link = links.find(attributes["id"]);
    if (link == links.end()) zip.fail(fmt::format("the sheet `{}` is missing", printable(name, 40)));
    const bool is_hidden = attributes["state"] == "hidden" || attributes["state"] == "veryHidden";
    if (link->second.type == "worksheet") book.sheets.push_back({std::move(name), link->second.member, is_hidden});
  });
  if (book.sheets.empty()) zip.fail("it lists no sheets");
  if (const std::string styles = linked_member(links, "styles"); !styles.empty())
    book.styles = read_styles(zip, styles);
  // Some writers link to shared strings that they never write. A cell that needs one is caught later.
  if (const std::string strings = linked_member(links, "sharedStrings"); !strings.empty() && zip.has(strings)) {
    SharedStrings handler(zip, book);
    parse_xml(zip, strings, kMostStringsBytes, handler);
  }
  return book;
}

std::optional<std::string_view> Workbook::shared_string(std::size_t index) const {
  if (index >= string_starts.size() - 1) return std::nullopt;
  return std::string_view(strings).substr(string_starts[index], string_starts[index + 1] - string_starts[index]);
}

std::optional<std::size_t> parse_index(std::string_view text) {
  const Value number = std::ranges::all_of(text, is_digit) ? parse_number(text) : Value{};
  return number.tag == Tag::kInteger ? std::optional<std::size_t>(number.bits) : std::nullopt;
}

}  // namespace weir
