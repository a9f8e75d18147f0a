#include "publish/freeze.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "lang/lexer.hpp"
#include "project/yaml_text.hpp"
#include "publish/frozen_table.hpp"

namespace weir {
namespace {

/// A table that notes which of its columns are read. Use from one thread at a time.
class WatchedTable : public Source {
 public:
  explicit WatchedTable(const Source& table) : Source(table.name()), table_(&table) {
    Schema names;
    for (const std::string& name : table.column_names()) names.push_back({.name = name});
    set_schema(std::move(names));
  }

  [[nodiscard]] const Field& field(std::size_t column) const override { return table_->field(column); }
  [[nodiscard]] std::unique_ptr<Scan> scan(const ScanRequest& request, const Resources& resources) const override {
    use(request.columns);
    return table_->scan(request, resources);
  }

  void use(const std::vector<std::size_t>& columns) const { used_.insert(columns.begin(), columns.end()); }
  [[nodiscard]] FrozenTable freeze(const Resources& resources) const {
    return freeze_table(*table_, {used_.begin(), used_.end()}, resources);
  }

 private:
  const Source* table_;
  mutable std::set<std::size_t> used_;
};

/// Notes the tables and lookups that are asked for, by the names of their definitions.
class Watcher : public Resolver {
 public:
  Watcher(const Project& project, OpenTables& open) : project_(&project), open_(&open) {}

  [[nodiscard]] const WatchedTable& table(std::string_view name) override {
    return tables.try_emplace(project_->tables.at(name).name, open_->table(name)).first->second;
  }
  [[nodiscard]] LookupTable lookup(std::string_view name) override {
    LookupTable found = open_->lookup(name);
    found.table = &lookups.try_emplace(project_->lookups.at(name).table.name, *found.table).first->second;
    return found;
  }

  std::map<std::string, WatchedTable> tables;
  std::map<std::string, WatchedTable> lookups;

 private:
  const Project* project_;
  OpenTables* open_;
};

void use_test_table(const RuleSet& set, const RuleTest& test, const WatchedTable& table) {
  table.use(table.columns(test.key, "key"));
  for (const NameBinding& mapping : test.mappings) {
    if (!mapping.constant) table.use(find_name(table.column_names(), mapping.column));
  }
  for (const RuleSet::Variable& variable : set.all_variables())
    table.use(find_name(table.column_names(), variable.name));
}

std::string definition_of(const syntax::Function& function) {
  if (!function.mistakes.empty()) throw CodeError(function.mistakes);
  const std::vector<Token> tokens = tokenize(*function.code, function.name.span.begin);
  const auto end = std::ranges::adjacent_find(
      tokens, [](const Token& first, const Token& second) { return first.is("end") && second.is("function"); });
  return fmt::format("function {}\n", function.name.span.to(std::next(end)->span).text());
}

/// Adds the user functions that `code` calls, and those that they call.
void gather_functions(const Library& library, const Code& code, std::map<std::string, std::string>& functions) {
  const std::vector<Token> tokens = tokenize(code);
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::kWord && token.kind != Token::Kind::kQuotedName) continue;
    const std::string name = name_key(token.text);
    const auto found = std::ranges::find(library, name, [](const auto& each) { return name_key(each.name.text); });
    if (found == library.end() || functions.contains(name)) continue;
    functions[name] = definition_of(*found);
    gather_functions(library, {.text = functions[name]}, functions);
  }
}

class Writer {
 public:
  Frozen frozen;

  /// `body` is what follows the colon. Those of one section must come together.
  void define(const char* section, FrozenPart part, const std::string& body) {
    if (std::exchange(section_, section) != section) frozen.contents += section_ + ":\n";
    frozen.contents += fmt::format("  {}:{}", double_quoted(part.name), body);
    frozen.parts.push_back(std::move(part));
  }

 private:
  std::string section_;
};

std::string setting(const char* key, const std::string& value) {
  return value.empty() ? "" : fmt::format("    {}: {}\n", key, double_quoted(value));
}

}  // namespace

std::vector<const RuleSetSpec*> with_includes(const Project& project, const RuleSetSpec& spec) {
  std::vector<const RuleSetSpec*> sets{&spec};
  for (std::size_t next = 0; next < sets.size(); ++next) {
    for (const RuleSet::Rule& rule : sets[next]->set.rules) {
      const RuleSetSpec* const other = rule.included ? &project.rulesets.at(rule.included->name) : &spec;
      if (!std::ranges::contains(sets, other)) sets.push_back(other);
    }
  }
  return sets;
}

Frozen freeze(const Project& project, const RuleSetSpec& spec, OpenTables& tables, const Resources& resources) {
  Writer out;
  Watcher watcher(project, tables);
  std::map<std::string, std::string> functions;
  for (const RuleSetSpec* const each : with_includes(project, spec)) {
    out.define("rulesets", {"rule set", each->set.name}, each->yaml);
    validate_rule_set(each->set, project.library, &watcher, resources);
    for (const RuleSet::Rule& rule : each->set.rules) {
      for (const std::optional<Code>& code : {rule.condition, rule.action})
        gather_functions(project.library, code.value_or(Code{}), functions);
    }
    for (const RuleTest& test : each->tests) {
      if (!test.table.empty()) use_test_table(each->set, test, watcher.table(test.table));
    }
  }
  for (const auto& [name, text] : functions) out.define("functions", {"function", name}, yaml_after(text, 2));
  for (const auto& [name, watched] : watcher.lookups) {
    const LookupSpec& lookup = project.lookups.at(name);
    const FrozenTable table = watched.freeze(resources);
    out.define("lookups", {"lookup", name, table.rows},
               '\n' + setting("key", lookup.key) + setting("value", lookup.value) + table.yaml);
  }
  for (const auto& [name, watched] : watcher.tables) {
    std::string key;
    for (const std::string& column : project.tables.at(name).key)
      key += (key.empty() ? "" : ", ") + double_quoted(column);
    const FrozenTable table = watched.freeze(resources);
    out.define("tables", {"table", name, table.rows}, fmt::format("\n    key: [{}]\n{}", key, table.yaml));
  }
  out.frozen.parts.erase(out.frozen.parts.begin());
  return std::move(out.frozen);
}

}  // namespace weir
