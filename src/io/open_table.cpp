#include "io/open_table.hpp"

#include <arrow/io/file.h>
#include <unistd.h>

#include "base/encoding.hpp"
#include "io/arrow_status.hpp"
#include "io/csv_source.hpp"
#include "io/format.hpp"
#include "io/interpret.hpp"
#include "io/parquet_source.hpp"

namespace weir {

std::unique_ptr<Source> open_table(const std::string& location, const ReadOptions& options) {
  File file = File::open(location);
  const std::string name = file.name();
  file = as_regular(std::move(file));
  std::string start(std::min<std::uint64_t>(file.size(), 4), '\0');
  file.read_at(0, start);
  const Format format = options.format.empty()
                            ? format_of_path(location).value_or(start == "PAR1" ? Format::kParquet : Format::kCsv)
                            : format_named(options.format);
  std::unique_ptr<Source> found =
      format == Format::kParquet
          ? open_parquet(require(arrow::io::ReadableFile::Open(::dup(file.descriptor()))), name)
          : open_csv(std::move(file), name, options);
  found->set_files({location});
  return interpret(std::move(found), options);
}

}  // namespace weir
