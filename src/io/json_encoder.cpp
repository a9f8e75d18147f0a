#include "io/encoders.hpp"
#include "io/json_text.hpp"

namespace weir {
namespace {

class JsonEncoder : public Encoder {
 public:
  JsonEncoder(Schema schema, bool as_array) : schema_(std::move(schema)), as_array_(as_array) {
    for (const Field& field : schema_) {
      std::string& key = keys_.emplace_back(keys_.empty() ? "{" : ",");
      append_json_string(key, field.name);
      key += ':';
    }
  }

  [[nodiscard]] std::string encode(std::span<const RowBlock> group) const override {
    std::vector<CellReader> readers(schema_.begin(), schema_.end());
    Arena arena;
    std::string out;
    for (const RowBlock& block : group) {
      const char* in = block.bytes.view().data();
      for (std::size_t row = 0; row < block.rows; ++row) {
        arena.clear();
        if (as_array_) out += ",\n";
        for (std::size_t i = 0; i < schema_.size(); ++i) {
          out += keys_[i];
          const Value cell = readers[i].meaning(unpack(in), arena);
          const bool is_widened = schema_[i].type == Type::kString && cell.tag != Tag::kText && !cell.is_null();
          append_json_value(out, is_widened ? Value::text(arena.copy(cell_text(cell, schema_[i]))) : cell,
                            schema_[i]);
        }
        out += as_array_ ? "}" : "}\n";
      }
    }
    return out;
  }

  void begin(File& file) override { file.write(as_array_ ? "[" : ""); }

  void append(File& file, const std::string& encoded) override {
    const bool drops_comma = as_array_ && !std::exchange(has_rows_, true);
    file.write(std::string_view(encoded).substr(drops_comma ? 1 : 0));
  }

  void end(File& file) override { file.write(as_array_ ? "\n]\n" : ""); }

 private:
  Schema schema_;
  bool as_array_;
  std::vector<std::string> keys_;
  bool has_rows_ = false;
};

}  // namespace

std::unique_ptr<Encoder> json_encoder(Schema schema, bool as_array) {
  return std::make_unique<JsonEncoder>(std::move(schema), as_array);
}

}  // namespace weir
