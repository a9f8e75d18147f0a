#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <stdexcept>

namespace weir {

/// A failure inside Arrow. Callers that know which table it concerns turn it into an Error.
class ArrowFailure : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* kDamagedHelp = "the file is cut short or damaged; get a fresh copy";

inline void require(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw ArrowFailure(status.message());
}

template <class T>
T require(arrow::Result<T> result) {
  require(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace weir
