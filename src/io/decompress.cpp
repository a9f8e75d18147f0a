#include "io/decompress.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>
#include <fmt/format.h>

#include <vector>

#include "base/error.hpp"
#include "io/arrow_status.hpp"
#include "io/format.hpp"

namespace weir {

File decompressed(File file, const std::string& name) try {
  const std::string start = file.start(10);
  if (start.starts_with("\xFD\x37zXZ"))
    throw Error(fmt::format("weir cannot decompress {}, which is xz", name), "pipe it through xzcat, and read -");
  auto compression = arrow::Compression::UNCOMPRESSED;
  if (start.starts_with("\x1F\x8B")) compression = arrow::Compression::GZIP;
  if (start.starts_with("\x28\xB5\x2F\xFD")) compression = arrow::Compression::ZSTD;
  if (start.starts_with("BZh") && start.ends_with("1AY&SY")) compression = arrow::Compression::BZ2;
  if (start.size() < 10 && has_compressed_extension(name)) throw ArrowFailure("it ends inside its header");
  if (compression == arrow::Compression::UNCOMPRESSED) return file;

  const auto codec = require(arrow::util::Codec::Create(compression));
  const auto stream = require(
      arrow::io::CompressedInputStream::Make(codec.get(), require(arrow::io::ReadableFile::Open(file.path()))));
  File copy = File::temporary();
  std::vector<char> buffer(std::size_t{1} << 18);
  while (const std::int64_t count = require(stream->Read(std::ssize(buffer), buffer.data())))
    copy.write({buffer.data(), static_cast<std::size_t>(count)});
  return copy;
} catch (const ArrowFailure& failure) {
  throw Error(fmt::format("cannot decompress {}: {}", name, failure.what()), kDamagedHelp);
}

}  // namespace weir
