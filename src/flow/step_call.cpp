#include "flow/step_call.hpp"

#include <algorithm>

#include "base/credentials.hpp"
#include "base/text.hpp"
#include "table/spool.hpp"

namespace weir {
namespace {

class Discard : public Sink {
 public:
  void write(RowBlock /*block*/) override {}
};

}  // namespace

void FlowContext::conceal(std::string& text) const {
  for (const OpenTables& tables : opened) tables.variables().conceal(text);
  text = mask_passwords(text);
}

void FlowContext::log(std::string text) const {
  conceal(text);
  if (run.session.log && !text.empty()) run.session.log(text);
}

LazyTable FlowScope::table(const std::string& name, FlowContext& context) const {
  if (const auto found = tables.find(name); found != tables.end()) return found->second;
  return [&context, name] -> const Source& { return context.opened.back().table(name); };
}

std::vector<std::string> StepCall::texts(const std::string& key) const {
  if (!step.texts.contains(key)) return {};
  std::vector<std::string> all = step.texts.at(key);
  const StepKey& form = *std::ranges::find(step.kind->keys, key, &StepKey::name);
  if (form.takes != StepKey::Takes::kText && form.takes != StepKey::Takes::kTexts) return all;
  for (std::string& text : all) {
    text = scope.variables.fill(text);
    if (text.empty()) throw Error("`" + key + "` is empty");
    if (form.check != nullptr) form.check(context.project, text);
  }
  return all;
}

std::string StepCall::text(const std::string& key, const std::string& otherwise) const {
  return step.has(key) ? texts(key).front() : otherwise;
}

TextPairs StepCall::pairs(const std::string& key) const {
  TextPairs all = step.maps.contains(key) ? step.maps.at(key) : TextPairs();
  for (auto& [name, value] : all) value = scope.variables.fill(value);
  return all;
}

const Source& StepCall::table(const std::string& key) const { return scope.table(text(key), context)(); }

std::vector<std::pair<std::string, const Source*>> StepCall::named_tables() const {
  std::vector<std::pair<std::string, const Source*>> all;
  if (step.has("table")) all.emplace_back(kStepInput, &table());
  for (const auto& [name, source] : step.named_tables) all.emplace_back(name, &scope.table(source, context)());
  return all;
}

bool StepCall::is_wanted(const std::string& name) const {
  return scope.group.wanted.contains(table_name(step, name));
}

SinkOpener StepCall::opener(const std::string& name) {
  return [this, name](Schema schema) -> std::unique_ptr<Sink> {
    if (!is_wanted(name)) return std::make_unique<Discard>();
    auto spool = std::make_unique<Spool>(table_name(step, name), std::move(schema), 0);
    std::unique_ptr<Sink> sink = spool->sink();
    tables[name] = [made = spool.get()] -> const Source& { return *made; };
    context.made.push_back(std::move(spool));
    return sink;
  };
}

std::string table_name(const FlowStep& step, const std::string& name) {
  return name_key(step.id) + (name.empty() ? "" : ".") + name;
}

}  // namespace weir
