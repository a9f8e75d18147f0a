#include "table/column_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

class ChoosingSink : public Sink {
 public:
  ChoosingSink(std::size_t width, std::vector<std::size_t> chosen, std::unique_ptr<Sink> sink)
      : row_(width), chosen_(std::move(chosen)), sink_(std::move(sink)) {}

  void write(RowBlock block) override {
    RowBlock narrowed{.rows = block.rows};
    const char* in = block.bytes.view().data();
    for (std::size_t row = 0; row < block.rows; ++row) {
      for (Value& cell : row_) cell = unpack(in);
      for (const std::size_t column : chosen_) narrowed.add(row_[column]);
    }
    sink_->write(std::move(narrowed));
  }
  void finish() override { sink_->finish(); }
  void publish() override { sink_->publish(); }

 private:
  std::vector<Value> row_;
  std::vector<std::size_t> chosen_;
  std::unique_ptr<Sink> sink_;
};

}  // namespace

std::vector<std::size_t> ColumnChoice::apply(Schema& schema) const {
  const Spool names("the output", schema);
  std::vector<std::size_t> chosen = keep.empty() ? names.all_columns() : names.columns(keep, "keep");
  if (!orders) std::ranges::sort(chosen);
  for (const std::size_t column : names.columns(drop, "drop")) std::erase(chosen, column);
  if (chosen.empty() && !schema.empty()) throw Error("the output would have no columns");
  for (const auto& [from, to] : rename) schema[names.column(from, "rename")].name = to;
  Schema kept;
  for (const std::size_t column : chosen) kept.push_back(schema[column]);
  schema = std::move(kept);
  const Spool renamed("the output", schema);
  for (const auto& [from, to] : rename) (void)renamed.column(to, "rename");
  return chosen;
}

SinkOpener choose_columns(ColumnChoice choice, SinkOpener open) {
  if (choice.keep.empty() && choice.drop.empty() && choice.rename.empty()) return open;
  return [choice = std::move(choice), open = std::move(open)](Schema schema) {
    const std::size_t width = schema.size();
    std::vector<std::size_t> chosen = choice.apply(schema);
    return std::make_unique<ChoosingSink>(width, std::move(chosen), open(std::move(schema)));
  };
}

}  // namespace weir
