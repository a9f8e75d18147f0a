#include "table/output.hpp"

namespace weir {

void Outputs::add(std::string what, const SinkOpener& open, const std::function<Schema()>& schema) {
  sinks_.push_back(nullptr);
  if (!open) return;
  Counted& counted = *counted_.emplace_back(std::make_unique<Counted>());
  counted.written.what = std::move(what);
  counted.sink = open(schema());
  sinks_.back() = &counted;
}

std::vector<Written> Outputs::publish() {
  for (const auto& counted : counted_) counted->sink->finish();
  std::vector<Written> written;
  for (const auto& counted : counted_) {
    counted->sink->publish();
    written.push_back(counted->written);
    written.back().guarded_cells = counted->sink->guarded_cells();
  }
  return written;
}

}  // namespace weir
