#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "project/sections.hpp"
#include "project/yaml_text.hpp"

namespace weir {
namespace {

using form::Text;
using Joint = RuleSet::Rule::Joint;
using SetVariable = RuleSet::Variable;

struct SetDraft {
  RuleSetSpec spec;
  bool is_filter = false;
  /// Where each rule is written.
  std::vector<const Yaml*> rules;
  const Yaml* name = nullptr;
  /// Set once its includes are linked.
  std::shared_ptr<const RuleSet> linked;
  /// Whether it and what it includes were read without a mistake.
  bool is_sound = true;
};

Form variable_form(RuleSet& set, const Yaml& name) {
  for (const SetVariable& other : set.variables) {
    if (name_key(other.name) == name_key(name.text)) throw Error(fmt::format("`{}` is given twice", name.text));
  }
  if (name_key(name.text) == kFiredColumn) throw Error("`rules_fired` is the column that --track adds");
  SetVariable& variable = set.variables.emplace_back(name.text);
  const Form type = form::choice({"boolean", "string", "integer", "real", "date", "datetime", "grid"},
                                 [&](std::size_t word) { variable.kind = static_cast<SetVariable::Kind>(word); });
  return form::map_or(
      form::record(
          {{"type", "What it holds; a grid is a table in one cell", type, kRequired},
           {"length", "For a string: the characters that an assignment cuts it to",
            form::count(1,
                        [&](std::size_t length) {
                          if (variable.kind != SetVariable::Kind::kString)
                            throw Error("only a string has a length");
                          variable.length = length;
                        })},
           {"description", "What it is for", form::text(variable.description)},
           {"initial", "What each row starts with, unless a column gives the value",
            form::cell([&](Text value) { variable.initial = value; })},
           {"direction", "Whether it is read from the table, written to the output, or both (the default)",
            form::choice(
                {"in", "out", "both"},
                [&](std::size_t word) { variable.direction = static_cast<SetVariable::Direction>(word); })}}),
      type);
}

Keys set_rule_keys(RuleSet::Rule& rule) {
  const auto condition = [&rule](Joint joint) {
    return form::code([&rule, joint](Code code) {
      rule.joint = joint;
      rule.condition = std::move(code);
    });
  };
  const Form action = form::code([&rule](Code code) {
    if (rule.action) throw Error("`else` has the statements already", "leave out `then`, or write `else: true`");
    rule.action = std::move(code);
  });
  const auto otherwise = [&rule, action](const Yaml& value) {
    rule.joint = Joint::kElse;
    if (value.kind != Yaml::Kind::kNothing && value.text != "true") action.take(value);
  };
  return {
      {"name", "What tracking calls it (default: its number)", form::text(rule.name)},
      {"if", "A condition, tried whatever came before", condition(Joint::kFirst)},
      {"else_if", "A condition, tried if no rule since the last `if` fired", condition(Joint::kElse)},
      {"or", "Another condition for the rule before", condition(Joint::kOr)},
      {"else", "EEL statements, or true, for when no rule since the last `if` fired", {otherwise, action.schema}},
      {"then", "EEL statements to run when it fires", action},
      {"include", "An assignment set to run when it fires", form::parsed([](Text /*linked_later*/) {})},
      {"return", "When it fires, the set ends for this row", form::flag(rule.returns)}};
}

void refuse_keys(const Yaml& body, std::initializer_list<const char*> keys, std::string_view who, Text help) {
  for (const char* const key : keys) {
    if (const Yaml* const value = body.find(key)) value->complain(fmt::format("{} has no `{}`", who, key), help);
  }
}

void require_place(const SetDraft& draft, const RuleSet::Rule& rule, const Yaml& body) {
  const std::vector<RuleSet::Rule>& earlier = draft.spec.set.rules;
  if (std::ranges::count_if(std::array{"if", "else_if", "or", "else"},
                            [&](const char* key) { return body.find(key) != nullptr; }) > 1)
    throw Error("a rule can have only one of `if`, `else_if`, `or`, `else`", "make each a rule of its own");
  if (std::ranges::contains(earlier, name_key(rule.name), [](const auto& other) { return name_key(other.name); }))
    throw Error(fmt::format("two rules are named `{}`", rule.name));
  if (draft.is_filter) {
    refuse_keys(body, {"else_if", "else", "then", "include", "return"}, "a filtering set",
                "its rules have only `if` and `or`");
    if (!rule.condition && rule.joint == Joint::kFirst) throw Error("a filtering set's rule needs `if` or `or`");
  } else if (rule.joint == Joint::kOr) {
    refuse_keys(body, {"then", "include", "return"}, "an `or` rule", "it shares those of the rule before");
  } else if (!rule.condition && !rule.action && !rule.returns && rule.joint == Joint::kFirst &&
             body.find("include") == nullptr) {
    throw Error("the rule has no condition, and does nothing");
  }
  if (rule.joint != Joint::kFirst && (earlier.empty() || !earlier.back().condition))
    throw Error("this rule must follow one that has a condition");
}

Form rule_form(SetDraft& draft) {
  return {[&draft](const Yaml& body) {
            RuleSet::Rule rule{.name = fmt::format("rule {}", draft.rules.size() + 1)};
            const std::size_t mistakes = body.mistakes->count();
            form::record(set_rule_keys(rule)).read(body);
            if (body.mistakes->count() == mistakes) body.attempt([&] { require_place(draft, rule, body); });
            draft.spec.set.rules.push_back(std::move(rule));
            draft.rules.push_back(&body);
          },
          [] {
            RuleSet::Rule unused;
            return form::record(set_rule_keys(unused)).schema();
          }};
}

Keys set_keys(const Project& project, SetDraft& draft) {
  RuleSet& set = draft.spec.set;
  const auto take_kind = [&](std::size_t word) {
    draft.is_filter = word == 1;
    if (draft.is_filter) set.kind = RuleSet::Kind::kMatchAll;
  };
  const auto take_match = [&](std::size_t word) {
    if (!draft.is_filter) throw Error("`match` is for filtering sets");
    set.kind = word == 0 ? RuleSet::Kind::kMatchAll : RuleSet::Kind::kMatchAny;
  };
  return {{"kind", "An assignment set gives every row, with its outputs; a filtering set, the rows that match",
           form::choice({"assignment", "filtering"}, take_kind), kRequired},
          {"match", "Whether a row must meet all the rules of a filtering set, or any",
           form::choice({"all", "any"}, take_match)},
          {"description", "What it is for", form::text(draft.spec.description)},
          {"variables", "The names in its rules, each with its type",
           form::named(std::bind_front(variable_form, std::ref(set)))},
          {"rules", "In the order in which they run", form::list(rule_form(draft)), kRequired},
          tests_key(project, draft.spec.tests, [&draft] {
            return draft.is_filter ? std::vector<std::string>{"true", "false"} : std::vector<std::string>{};
          })};
}

/// Holds the sets of all files until each can find those that it includes.
class Linker {
 public:
  explicit Linker(Project& project) : project_(&project) {}

  void add(const Yaml& name, const Yaml& body, SetDraft draft) {
    draft.name = &name;
    draft.spec.set.name = name.text;
    draft.spec.yaml = yaml_after(body, 2);
    const std::vector<RuleSet::Rule>& rules = draft.spec.set.rules;
    if (name.text.contains('@')) name.complain("a rule set's name cannot have `@`", "it marks a version");
    if (draft.is_sound && rules.empty()) name.complain(fmt::format("`{}` has no rules", name.text));
    if (draft.is_filter && body.find("match") == nullptr &&
        std::ranges::count(rules, Joint::kFirst, &RuleSet::Rule::joint) > 1)
      name.complain(fmt::format("`{}` has several rules, so it needs `match`", name.text),
                    "`match: all` gives the rows that meet every rule; `match: any`, those that meet one");
    names_.add(name.text, name.span);
    drafts_.push_back(std::move(draft));
  }

  void finish() {
    for (SetDraft& draft : drafts_) {
      link(draft);
      project_->rulesets.add(draft.name->text, draft.name->span, draft.spec);
    }
  }

 private:
  void link(SetDraft& draft) {
    if (draft.linked) return;
    RuleSet& set = draft.spec.set;
    path_.push_back(set.name);
    for (std::size_t rule = 0; rule < set.rules.size(); ++rule) {
      const Yaml* const name = draft.rules[rule]->find("include");
      if (name == nullptr || name->text.empty()) continue;
      name->attempt([&] { set.rules[rule].included = sound_set(name->text); });
      if (!set.rules[rule].included) draft.is_sound = false;
    }
    path_.pop_back();
    if (std::exchange(draft.is_sound, false)) draft.name->attempt([&] { validate(draft); });
    draft.linked = std::make_shared<const RuleSet>(set);
  }

  /// Null if it has mistakes, which are reported where they are.
  std::shared_ptr<const RuleSet> sound_set(Text name) {
    SetDraft& other = drafts_[names_.position(name)];
    if (const auto first = std::ranges::find(path_, other.name->text); first != path_.end())
      throw Error(
          fmt::format("`{0}` would include itself: {1} > {0}", *first, fmt::join(first, path_.end(), " > ")),
          "remove one include of the cycle");
    if (other.is_filter) throw Error(fmt::format("`{}` is a filtering set, which cannot be included", name));
    link(other);
    return other.is_sound ? other.linked : nullptr;
  }

  void validate(SetDraft& draft) const {
    try {
      validate_rule_set(draft.spec.set, project_->library);
      draft.is_sound = true;
    } catch (const CodeError& error) {
      // What is wrong in code that the set only implies has no line of its own.
      for (const Diagnostic& mistake : error.diagnostics()) {
        if (mistake.place.starts_with("rule set") || mistake.place.empty()) {
          draft.name->complain(mistake.message, mistake.help);
        } else {
          draft.name->mistakes->add(mistake);
        }
      }
    }
  }

  Project* project_;
  Names names_{"rule set"};
  std::vector<SetDraft> drafts_;
  /// The sets being linked, each included by the one before.
  std::vector<std::string> path_;
};

}  // namespace

Key rulesets_section(Project& project) {
  const auto linker = std::make_shared<Linker>(project);
  const auto form_for = [linker, &project](const Yaml& name) {
    const auto draft = std::make_shared<SetDraft>();
    const Form fields = form::record(set_keys(project, *draft));
    return Form{[linker, draft, fields, &name](const Yaml& body) {
                  const std::size_t mistakes = body.mistakes->count();
                  fields.read(body);
                  draft->is_sound = body.mistakes->count() == mistakes;
                  name.attempt([&] { linker->add(name, body, std::move(*draft)); });
                },
                [draft, fields] { return fields.schema(); }};
  };
  return {.name = "rulesets",
          .help = "Rules over variables of their own, which `weir apply` runs on any table",
          .form = form::named(form_for),
          .finish = [linker] { linker->finish(); }};
}

}  // namespace weir
