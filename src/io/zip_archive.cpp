#include "io/zip_archive.hpp"

#include <fmt/format.h>
#include <mz.h>
#include <mz_strm.h>
#include <mz_strm_os.h>
#include <mz_zip.h>

#include <new>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weir {

/// Owns minizip's archive and the stream under it.
class ZipHandle {
 public:
  ZipHandle() = default;
  ZipHandle(const ZipHandle&) = delete;
  ZipHandle& operator=(const ZipHandle&) = delete;
  ~ZipHandle() {
    (void)close();
    mz_zip_delete(&zip_);
    mz_stream_os_delete(&stream_);
  }

  [[nodiscard]] bool open(const File& file, std::int32_t mode) {
    if (zip_ == nullptr || stream_ == nullptr) throw std::bad_alloc();
    is_open_ = mz_stream_os_open(stream_, file.path().c_str(), mode) == MZ_OK &&
               mz_zip_open(zip_, stream_, mode) == MZ_OK;
    return is_open_;
  }

  [[nodiscard]] bool close() {
    const bool has_ended = std::exchange(is_open_, false) && mz_zip_close(zip_) == MZ_OK;
    return mz_stream_os_close(stream_) == MZ_OK && has_ended;
  }

  [[nodiscard]] void* get() const { return zip_; }

 private:
  void* stream_ = mz_stream_os_create();
  void* zip_ = mz_zip_create();
  bool is_open_ = false;
};

namespace {

void require_written(bool is_written) {
  if (!is_written) throw_system_error("write", "a temporary file in " + temporary_folder());
}

}  // namespace

ZipReader::ZipReader(File file, std::string name)
    : file_(std::move(file)), name_(std::move(name)), zip_(std::make_unique<ZipHandle>()) {
  if (!zip_->open(file_, MZ_OPEN_MODE_READ)) fail("it is cut short, or it is not a zip archive");
}

ZipReader::~ZipReader() = default;

bool ZipReader::has(const std::string& member) {
  return mz_zip_locate_entry(zip_->get(), member.c_str(), 1) == MZ_OK;
}

void ZipReader::read(const std::string& member, std::uint64_t most_bytes,
                     const std::function<bool(std::string_view)>& take) {
  constexpr std::int32_t kPieceBytes = 64 << 10;
  void* const zip = zip_->get();
  const std::string shown = printable(member, 80);
  mz_zip_file* info = nullptr;
  if (!has(member) || mz_zip_entry_get_info(zip, &info) != MZ_OK) fail(fmt::format("it has no {}", shown));
  if ((info->flag & MZ_ZIP_FLAG_ENCRYPTED) != 0)
    throw Error(fmt::format("{} is encrypted", name_), "save a copy without the password");
  if (mz_zip_entry_read_open(zip, 0, nullptr) != MZ_OK) fail(fmt::format("{} cannot be opened", shown));

  std::string piece(kPieceBytes, '\0');
  std::int64_t total = 0;
  std::int32_t size = 0;
  while ((size = mz_zip_entry_read(zip, piece.data(), kPieceBytes)) > 0) {
    total += size;
    if (std::cmp_greater(total, most_bytes)) {
      throw Error(
          fmt::format("{}: {} inflates past the limit of {} MiB", name_, shown, with_commas(most_bytes >> 20)));
    }
    if (!take({piece.data(), static_cast<std::size_t>(size)})) {
      mz_zip_entry_close(zip);
      return;
    }
  }
  if (size < 0 || total != info->uncompressed_size || mz_zip_entry_close(zip) != MZ_OK)
    fail(fmt::format("{} fails its checksum", shown));
}

void ZipReader::fail(std::string_view fault) const {
  throw Error(fmt::format("{} is damaged: {}", name_, fault), "save or copy it again");
}

ZipWriter::ZipWriter() : zip_(std::make_unique<ZipHandle>()) {
  require_written(zip_->open(file_, MZ_OPEN_MODE_WRITE | MZ_OPEN_MODE_CREATE));
  mz_zip_set_data_descriptor(zip_->get(), 0);
}

ZipWriter::~ZipWriter() = default;

void ZipWriter::start(const char* member) {
  constexpr std::int16_t kLevel = 2;
  // A fixed date, so that the same table gives the same bytes.
  constexpr std::time_t kYear2000 = 946'728'000;
  end_member();
  mz_zip_file info{};
  info.filename = member;
  info.compression_method = MZ_COMPRESS_METHOD_DEFLATE;
  info.modified_date = kYear2000;
  info.zip64 = MZ_ZIP64_DISABLE;
  require_written(mz_zip_entry_write_open(zip_->get(), &info, kLevel, 0, nullptr) == MZ_OK);
}

void ZipWriter::write(std::string_view bytes) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  for (std::size_t at = 0; at < bytes.size(); at += kPieceBytes) {
    const auto size = static_cast<std::int32_t>(std::min(kPieceBytes, bytes.size() - at));
    require_written(mz_zip_entry_write(zip_->get(), &bytes[at], size) == size);
  }
}

void ZipWriter::end_member() {
  if (mz_zip_entry_is_open(zip_->get()) == MZ_OK) require_written(mz_zip_entry_close(zip_->get()) == MZ_OK);
}

void ZipWriter::finish(File& out) {
  end_member();
  require_written(zip_->close());
  out.copy_from(file_);
}

}  // namespace weir
