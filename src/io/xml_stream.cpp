#include "io/xml_stream.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <memory>
#include <new>

#include "base/text.hpp"

namespace weir {
namespace {

// Expat holds every open element, and the whole of the tag that it is in.
constexpr int kMostDepth = 256;
constexpr std::int64_t kMostTagBytes = std::int64_t{16} << 20;

std::string_view local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

class XmlParser {
 public:
  XmlParser(const ZipReader& zip, std::string_view member, XmlHandler& handler)
      : zip_(&zip), member_(member), handler_(&handler) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* data, const char*, const char*, const char*, int) {
      guarded(data, [](XmlParser& self) { self.fail("a DTD is not allowed"); });
    });
  }

  void feed(std::string_view piece, bool is_last) {
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0);
    if (fault_) std::rethrow_exception(fault_);
    if (status != XML_STATUS_OK) fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
    fed_ += std::ssize(piece);
    parsed_ = std::max<std::int64_t>(parsed_, XML_GetCurrentByteIndex(parser_.get()));
    if (fed_ - parsed_ > kMostTagBytes) fail("a tag is longer than the limit of 16 MiB");
  }

 private:
  /// An exception must not pass through expat's frames.
  template <class Work>
  static void guarded(void* data, Work work) {
    auto& self = *static_cast<XmlParser*>(data);
    try {
      if (!self.fault_) work(self);
    } catch (...) {
      self.fault_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_open(void* data, const char* name, const char** pairs) {
    guarded(data, [&](XmlParser& self) {
      if (++self.depth_ > kMostDepth) self.fail("elements are nested too deeply");
      self.handler_->open(local_name(name), XmlAttributes(pairs));
    });
  }

  static void on_close(void* data, const char* name) {
    guarded(data, [&](XmlParser& self) {
      --self.depth_;
      self.handler_->close(local_name(name));
    });
  }

  static void on_text(void* data, const char* text, int size) {
    guarded(data, [&](XmlParser& self) { self.handler_->text({text, static_cast<std::size_t>(size)}); });
  }

  [[noreturn]] void fail(std::string_view fault) const {
    zip_->fail(fmt::format("in {}: {}", printable(member_, 80), fault));
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  const ZipReader* zip_;
  std::string_view member_;
  XmlHandler* handler_;
  std::exception_ptr fault_;
  int depth_ = 0;
  std::int64_t fed_ = 0;
  std::int64_t parsed_ = 0;
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (local_name(*pair) == name && !std::string_view(*pair).starts_with("xmlns:")) return pair[1];
  }
  return {};
}

void parse_xml(ZipReader& zip, const std::string& member, std::uint64_t most_bytes, XmlHandler& handler) {
  XmlParser parser(zip, member, handler);
  zip.read(member, most_bytes, [&](std::string_view piece) {
    parser.feed(piece, false);
    return !handler.has_enough();
  });
  if (!handler.has_enough()) parser.feed({}, true);
}

}  // namespace weir
