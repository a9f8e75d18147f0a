#pragma once

#include <arrow/record_batch.h>

#include <exception>
#include <functional>

namespace weir {

/// An Arrow stream whose batches a function makes on demand; null ends it. What the function throws cannot pass
/// through a driver, which may also take a failure for the end, so call rethrow() once the driver has returned.
class PulledBatches : public arrow::RecordBatchReader {
 public:
  using Pull = std::function<std::shared_ptr<arrow::RecordBatch>()>;

  PulledBatches(std::shared_ptr<arrow::Schema> schema, Pull pull)
      : schema_(std::move(schema)), pull_(std::move(pull)) {}

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = nullptr;
    try {
      if (!failure_) *batch = pull_();
    } catch (...) {
      failure_ = std::current_exception();
    }
    return arrow::Status::OK();
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  Pull pull_;
  std::exception_ptr failure_;
};

}  // namespace weir
