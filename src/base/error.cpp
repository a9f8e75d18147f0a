#include "base/error.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace weir {

void throw_system_error(std::string_view action, std::string_view subject) {
  const int code = errno;
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  throw Error(fmt::format("cannot {} {}: {}", action, subject, std::generic_category().message(code)),
              full ? "free some space there; TMPDIR chooses the folder for temporary files" : "");
}

}  // namespace weir
