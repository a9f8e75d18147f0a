#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <map>

#include "io/arrow_batch.hpp"
#include "io/arrow_status.hpp"
#include "io/encoders.hpp"

namespace weir {
namespace {

constexpr std::string_view kMagic = "PAR1";

std::shared_ptr<parquet::WriterProperties> writer_properties(const Schema& schema) {
  // A dictionary that outgrows this is not paying for the hashing.
  constexpr std::int64_t kMostDictionaryBytes = 128 << 10;
  parquet::WriterProperties::Builder builder;
  // The range of a column of text seldom lets a reader skip anything, and finding it takes a tenth of the time.
  for (const Field& field : schema) {
    if (field.type == Type::kString && &field != schema.data()) builder.disable_statistics(field.name);
  }
  return builder.memory_pool(arrow::system_memory_pool())
      ->compression(parquet::Compression::SNAPPY)
      ->dictionary_pagesize_limit(kMostDictionaryBytes)
      ->max_row_group_length(INT64_MAX)
      ->enable_store_decimal_as_integer()
      ->enable_page_checksum()
      ->disable_write_page_index()
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::None)
      ->build();
}

/// The library writes one row group at a time. So that several can be encoded at once, each is written as a whole
/// file in memory; their pages are then joined under one footer.
class ParquetEncoder : public Encoder {
 public:
  explicit ParquetEncoder(Schema schema) : schema_(std::move(schema)), properties_(writer_properties(schema_)) {
    require(parquet::arrow::ToParquetSchema(arrow_schema(schema_).get(), *properties_, &descriptor_));
    footer_ = parquet::FileMetaDataBuilder::Make(descriptor_.get(), properties_);
  }

  [[nodiscard]] std::size_t group_bytes() const override { return std::size_t{12} << 20; }

  [[nodiscard]] std::string encode(std::span<const RowBlock> group) const override {
    const std::shared_ptr<arrow::RecordBatch> batch = arrow_batch(schema_, group);
    const auto memory = require(arrow::io::BufferOutputStream::Create(1 << 20, arrow::system_memory_pool()));
    const auto writer = require(
        parquet::arrow::FileWriter::Open(*batch->schema(), arrow::system_memory_pool(), memory, properties_));
    require(writer->NewRowGroup());
    for (const auto& column : batch->columns()) require(writer->WriteColumnChunk(*column));
    require(writer->Close());
    return require(memory->Finish())->ToString();
  }

  void begin(File& file) override { file.write(kMagic); }

  void append(File& file, const std::string& encoded) override {
    const auto metadata =
        parquet::ReadMetaData(std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(encoded)));
    const auto group = metadata->RowGroup(0);
    parquet::RowGroupMetaDataBuilder* const joined = footer_->AppendRowGroup();
    joined->set_num_rows(group->num_rows());
    for (int column = 0; column < group->num_columns(); ++column)
      describe(*group->ColumnChunk(column), *joined->NextColumnChunk());
    joined->Finish(group->total_byte_size());

    const std::size_t page_bytes = encoded.size() - metadata->size() - sizeof(std::uint32_t) - (2 * kMagic.size());
    file.write(std::string_view(encoded).substr(kMagic.size(), page_bytes));
    shift_ += static_cast<std::int64_t>(page_bytes);
  }

  void end(File& file) override {
    const auto memory = require(arrow::io::BufferOutputStream::Create());
    parquet::WriteFileMetaData(*footer_->Finish(), memory.get());
    file.write(std::string_view(*require(memory->Finish())));
  }

 private:
  void describe(const parquet::ColumnChunkMetaData& chunk, parquet::ColumnChunkMetaDataBuilder& joined) const {
    std::map<parquet::Encoding::type, std::int32_t> dictionary_pages;
    std::map<parquet::Encoding::type, std::int32_t> data_pages;
    for (const parquet::PageEncodingStats& pages : chunk.encoding_stats()) {
      (pages.page_type == parquet::PageType::DICTIONARY_PAGE ? dictionary_pages : data_pages)[pages.encoding] =
          pages.count;
    }
    if (const auto statistics = chunk.statistics()) joined.SetStatistics(statistics->Encode());
    const bool has_dictionary = chunk.has_dictionary_page();
    joined.Finish(chunk.num_values(), has_dictionary ? chunk.dictionary_page_offset() + shift_ : 0, -1,
                  chunk.data_page_offset() + shift_, chunk.total_compressed_size(),
                  chunk.total_uncompressed_size(), has_dictionary, has_dictionary && data_pages.size() > 1,
                  dictionary_pages, data_pages);
  }

  Schema schema_;
  std::shared_ptr<parquet::WriterProperties> properties_;
  std::shared_ptr<parquet::SchemaDescriptor> descriptor_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  /// The bytes of the row groups written so far.
  std::int64_t shift_ = 0;
};

}  // namespace

std::unique_ptr<Encoder> parquet_encoder(Schema schema) {
  return std::make_unique<ParquetEncoder>(std::move(schema));
}

}  // namespace weir
