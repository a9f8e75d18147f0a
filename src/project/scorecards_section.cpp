#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "project/sections.hpp"

namespace weir {
namespace {

constexpr double kWhole = 100;
constexpr double kBestScore = 10;

/// A dimension, rule or check as it was written.
struct Part {
  const Yaml* name = nullptr;
  std::optional<double> weight;
  std::vector<Part> parts;
};

struct CardDraft {
  Thresholds thresholds;
  std::vector<Part> dimensions;
};

Form weight_form(Part& part) {
  return form::number(kWhole, [&part](double weight) { part.weight = weight; });
}

/// Named parts, each with a weight and, under `key`, parts of its own.
Form parts_form(std::vector<Part>& parts, const char* key, const char* help, Form (*inner)(std::vector<Part>&)) {
  return form::named([&parts, key, help, inner](const Yaml& name) {
    Part& part = parts.emplace_back(&name);
    return form::record(
        {{"weight", "Its share of 100 among its siblings (default: equal shares)", weight_form(part)},
         {key, help, inner(part.parts)}});
  });
}

Form checks_form(std::vector<Part>& checks) {
  return form::map_or(form::named([&](const Yaml& name) { return weight_form(checks.emplace_back(&name)); }),
                      form::list(form::scalar([&](const Yaml& name) { checks.emplace_back(&name); })));
}

Form rules_form(std::vector<Part>& rules) {
  return parts_form(rules, "checks", "The rule's checks that count, or each with its weight (default: all)",
                    checks_form);
}

Keys card_keys(CardDraft& card) {
  Thresholds& bands = card.thresholds;
  return {{"thresholds", "The scores at which the bands change",
           form::record({{"low", "Red is below this (default: 5)",
                          form::number(kBestScore, [&](double low) { bands.low = low; })},
                         {"high", "Green starts at this (default: 8)",
                          form::number(kBestScore, [&](double high) { bands.high = high; })}})},
          {"dimensions", "The aspects of quality that make up the score",
           parts_form(card.dimensions, "rules",
                      "The rules that count (default: those of all checks with this dimension)", rules_form),
           kRequired}};
}

void check_weights(const Yaml& parent, const std::vector<Part>& parts) {
  constexpr double kRounding = 1e-9;
  if (std::ranges::none_of(parts, [](const Part& part) { return part.weight.has_value(); })) return;
  double total = 0;
  for (const Part& part : parts) {
    if (!part.weight) {
      part.name->complain(fmt::format("`{}` has no weight, but its siblings have", part.name->text),
                          "give all a weight, to total 100, or none for equal shares");
      return;
    }
    total += *part.weight;
  }
  if (std::abs(total - kWhole) > kRounding)
    parent.complain(fmt::format("the weights in `{}` total {:.12g}, not 100", parent.text, total),
                    "change them, or leave all out for equal shares");
}

/// Turns what was written into parts that name every check.
class Expander {
 public:
  explicit Expander(const Project& project) : checks_(&project.checks.all()) {
    for (const ProjectCheck& check : *checks_) by_rule_[name_key(check.rule)].push_back(&check);
  }

  [[nodiscard]] std::vector<ScorePart> dimensions(const Yaml& card, const std::vector<Part>& written) const {
    return each(card, written, [&](const Part& part) { return std::vector{dimension(part)}; });
  }

 private:
  using Checks = std::vector<const ProjectCheck*>;

  template <class Expand>
  static std::vector<ScorePart> each(const Yaml& parent, const std::vector<Part>& written, Expand expand) {
    check_weights(parent, written);
    std::vector<ScorePart> parts;
    for (const Part& part : written) {
      part.name->attempt([&] {
        std::vector<ScorePart> made = expand(part);
        for (ScorePart& one : made) {
          if (std::ranges::contains(parts, one.name, &ScorePart::name))
            throw Error(fmt::format("`{}` is counted twice in `{}`", one.name, parent.text));
          one.weight = part.weight.value_or(1) / static_cast<double>(made.size());
          parts.push_back(std::move(one));
        }
      });
    }
    return parts;
  }

  [[nodiscard]] ScorePart dimension(const Part& written) const {
    const std::string& name = written.name->text;
    ScorePart made{.name = name, .parts = each(*written.name, written.parts, [&](const Part& part) {
                                   return std::vector{rule(part)};
                                 })};
    if (!written.parts.empty()) return made;
    std::vector<std::string> known;
    for (const ProjectCheck& check : *checks_) {
      known.push_back(check.labels.dimension);
      if (name_key(known.back()) != name_key(name)) continue;
      const auto found = std::ranges::find(made.parts, check.rule, &ScorePart::name);
      (found == made.parts.end() ? made.parts.emplace_back(check.rule) : *found)
          .parts.push_back({check.spec.name});
    }
    if (made.parts.empty())
      throw Error(fmt::format("no check has the dimension `{}`", name), suggest(name, known));
    return made;
  }

  [[nodiscard]] ScorePart rule(const Part& written) const {
    const std::string& name = written.name->text;
    const auto found = by_rule_.find(name_key(name));
    if (found == by_rule_.end()) throw Error(fmt::format("no check has the rule `{}`", name), help_for_rule(name));
    const Checks& bound = found->second;
    ScorePart made{.name = bound.front()->rule, .parts = each(*written.name, written.parts, [&](const Part& part) {
                                                  return checks(bound, part.name->text);
                                                })};
    if (!written.parts.empty()) return made;
    for (const ProjectCheck* const check : bound) made.parts.push_back({check->spec.name});
    return made;
  }

  [[nodiscard]] std::string help_for_rule(const std::string& name) const {
    std::vector<std::string> known;
    for (const ProjectCheck& check : *checks_) {
      if (name_key(check.family) == name_key(name))
        return fmt::format("this check goes under `checks` of its rule, `{}`", check.rule);
      known.push_back(check.rule);
    }
    return suggest(name, known);
  }

  static std::vector<ScorePart> checks(const Checks& bound, const std::string& name) {
    std::vector<ScorePart> made;
    std::vector<std::string> known;
    for (const ProjectCheck* const check : bound) {
      known.push_back(check->spec.name);
      if (!find_name({check->spec.name, check->family}, name).empty()) made.push_back({check->spec.name});
    }
    if (made.empty())
      throw Error(fmt::format("the rule `{}` has no check named `{}`", bound.front()->rule, name),
                  suggest(name, known));
    return made;
  }

  const std::vector<ProjectCheck>* checks_;
  std::map<std::string, Checks> by_rule_;
};

void add_card(Project& project, const Yaml& name, const Yaml& body, const CardDraft& card) {
  if (card.thresholds.low > card.thresholds.high) {
    body.find("thresholds")
        ->complain(fmt::format("`low` ({}) is above `high` ({})", card.thresholds.low, card.thresholds.high));
  }
  if (const Yaml* const written = body.find("dimensions"); written != nullptr && card.dimensions.empty())
    written->complain("a scorecard needs a dimension");
  project.scorecards.add(name.text, name.span,
                         {name.text, card.thresholds, Expander(project).dimensions(name, card.dimensions)});
}

}  // namespace

Key scorecards_section(Project& project) {
  return {"scorecards", "Weighted roll-ups of checks, by rule and dimension",
          form::definitions<CardDraft>(card_keys, std::bind_front(add_card, std::ref(project)))};
}

}  // namespace weir
