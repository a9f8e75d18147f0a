#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>

#include "io/arrow_batch.hpp"
#include "io/arrow_status.hpp"
#include "io/encoders.hpp"

namespace weir {
namespace {

class FileStream : public arrow::io::OutputStream {
 public:
  explicit FileStream(File& file) : file_(&file) {}

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    file_->write({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    position_ += size;
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  File* file_;
  std::int64_t position_ = 0;
};

class IpcEncoder : public Encoder {
 public:
  explicit IpcEncoder(Schema schema) : schema_(std::move(schema)), arrow_schema_(arrow_schema(schema_)) {}

  [[nodiscard]] std::size_t group_bytes() const override { return std::size_t{4} << 20; }
  [[nodiscard]] std::string encode(std::span<const RowBlock> group) const override {
    return require(arrow::ipc::SerializeRecordBatch(*arrow_batch(schema_, group),
                                                    arrow::ipc::IpcWriteOptions::Defaults()))
        ->ToString();
  }

  void begin(File& file) override {
    writer_ = require(arrow::ipc::MakeFileWriter(std::make_shared<FileStream>(file), arrow_schema_));
  }

  void append(File& /*file*/, const std::string& encoded) override {
    arrow::io::BufferReader message(std::make_shared<arrow::Buffer>(encoded));
    require(
        writer_->WriteRecordBatch(*require(arrow::ipc::ReadRecordBatch(arrow_schema_, nullptr, {}, &message))));
  }

  void end(File& /*file*/) override { require(writer_->Close()); }

 private:
  Schema schema_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
  std::shared_ptr<arrow::ipc::RecordBatchWriter> writer_;
};

}  // namespace

std::unique_ptr<Encoder> ipc_encoder(Schema schema) { return std::make_unique<IpcEncoder>(std::move(schema)); }

}  // namespace weir
