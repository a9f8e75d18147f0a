#include "transform/rule_set_syntax.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "lang/lexer.hpp"
#include "lang/parser.hpp"

namespace weir {
namespace {

using syntax::Statement;
using Statements = std::vector<Statement>;
using Rules = std::span<const RuleSet::Rule>;
using Joint = RuleSet::Rule::Joint;

constexpr auto kMain = static_cast<std::size_t>(Section::kMain);

Statement block_of(Statements statements) {
  return {.kind = Statement::Kind::kBlock, .body = std::move(statements)};
}

void append(Statements& to, Statements more) { std::ranges::move(more, std::back_inserter(to)); }

class Stitcher {
 public:
  Stitcher(StitchedRules& out, const RuleSet& set, bool tracks, Diagnostics& diagnostics)
      : out_(&out), origin_(fmt::format("rule set `{}`", set.name)), tracks_(tracks), diagnostics_(&diagnostics) {
    out.program.code = std::make_shared<const Code>(origin_);
    Statements body = set.kind == RuleSet::Kind::kAssignment ? assignments(set, "") : filter(set);
    Statements& main = out.program.sections[kMain];
    for (const RuleSet::Variable& variable : out.variables) {
      const std::string key = name_key(variable.name);
      if (variable.direction == RuleSet::Variable::Direction::kOut) out.assigned.insert(key);
      const bool takes_anything = variable.type() == Type::kString && variable.length == 0;
      if (takes_anything && !variable.initial && !out.assigned.contains(key)) continue;
      out.declared.insert(key);
      append(main, declaration(variable));
    }
    if (tracks) append(main, generated(fmt::format("private string {}", kFiredColumn)));
    for (std::size_t rule = 0; tracks && rule < out.rule_names.size(); ++rule) {
      Statements tally = generated(fmt::format("hidden integer `rule {}` = 0", rule));
      tally.front().declaration.is_tally = true;
      append(out.program.sections[static_cast<std::size_t>(Section::kPre)], std::move(tally));
    }
    append(main, std::move(body));
  }

 private:
  Statements parse(Code code) {
    syntax::Program piece = parse_program(std::move(code), *diagnostics_);
    out_->program.pieces.push_back(piece.code);
    for (const Span& label : piece.labels) {
      if (label.code != nullptr) diagnostics_->add(label, "a rule set has no sections");
    }
    std::ranges::move(piece.functions, std::back_inserter(out_->program.functions));
    return std::move(piece.sections[kMain]);
  }

  Statements generated(std::string text) { return parse({origin_, std::move(text)}); }

  Statements declaration(const RuleSet::Variable& variable) {
    const std::string start = quote_name(StitchedRules::start_of(variable.name));
    return generated(fmt::format("private {}{} {} = {}", type_name(variable.type()),
                                 variable.length > 0 ? fmt::format("({})", variable.length) : "",
                                 quote_name(variable.name), start));
  }

  syntax::Expr condition(const Code& code) {
    const std::size_t mistakes = diagnostics_->count();
    Statements parsed = parse(code);
    if (parsed.size() == 1 && parsed[0].kind == Statement::Kind::kEvaluate)
      return std::move(parsed[0].expressions[0]);
    const Span whole{out_->program.pieces.back().get(), 0, static_cast<std::uint32_t>(code.text.size())};
    const bool assigns = parsed.size() == 1 && parsed[0].kind == Statement::Kind::kAssign;
    if (diagnostics_->count() == mistakes)
      diagnostics_->add(assigns ? parsed[0].span : whole,
                        assigns ? "`=` assigns, and cannot compare" : "this must be one condition",
                        assigns ? "did you mean `==`?" : "");
    return {.span = whole};
  }

  /// Notes what the statements may assign to, and makes each `return` a jump to the end of its set.
  void adopt(Statement& statement, const std::string& end) {
    if (statement.kind == Statement::Kind::kReturn) {
      if (!statement.expressions.empty())
        diagnostics_->add(statement.span, "in a rule set, `return` takes no value",
                          "it ends the set for this row");
      statement = std::move(generated("goto " + end).front());
    }
    if (statement.kind == Statement::Kind::kAssign || statement.kind == Statement::Kind::kFor)
      out_->assigned.insert(name_key(statement.name.text));
    if (statement.kind == Statement::Kind::kDeclare) statement.declaration.is_private = true;
    if (statement.declaration.is_static)
      diagnostics_->add(statement.span, "a rule set carries nothing from row to row");
    for (const syntax::Expr& expression : statement.expressions) note_targets(expression);
    for (Statement& inner : statement.body) adopt(inner, end);
  }

  void note_targets(const syntax::Expr& expression) {
    for (std::size_t i = 0; i < expression.arguments.size(); ++i) {
      if (expression.text == "parse" && i >= 2) out_->assigned.insert(name_key(expression.arguments[i].text));
      note_targets(expression.arguments[i]);
    }
  }

  /// What notes that the next rule has fired.
  Statements firing(const std::string& name) {
    out_->rule_names.push_back(name);
    if (!tracks_) return {};
    return generated(fmt::format("`rule {0}` = `rule {0}` + 1  if isnull({1}) {1} = {2} else {1} = {1} & {3}",
                                 out_->rule_names.size() - 1, kFiredColumn, quote_text(name),
                                 quote_text("; " + name)));
  }

  static Statement conditional(syntax::Expr test, Statements then, Statements otherwise = {}) {
    Statement node{.kind = Statement::Kind::kIf, .span = test.span};
    node.expressions.push_back(std::move(test));
    node.body.push_back(block_of(std::move(then)));
    node.body.push_back(block_of(std::move(otherwise)));
    return node;
  }

  std::string new_label() { return fmt::format("`place {}`", ++labels_); }

  /// A rule and its kOr rules. It goes to `fired` afterwards if one of them holds, and falls through if none does.
  Statements alternatives(Rules rules, const std::string& prefix, const std::string& fired,
                          const std::function<Statements()>& actions) {
    const std::string act = new_label();
    const std::string pass = new_label();
    Statements out;
    for (const RuleSet::Rule& rule : rules) {
      Statements then = firing(prefix + rule.name);
      append(then, rules.size() == 1 ? actions() : generated("goto " + act));
      if (rules.size() == 1) append(then, generated("goto " + fired));
      out.push_back(rule.condition ? conditional(condition(*rule.condition), std::move(then))
                                   : block_of(std::move(then)));
    }
    if (rules.size() == 1) return out;
    append(out, generated(fmt::format("goto {}  {}:", pass, act)));
    append(out, actions());
    append(out, generated(fmt::format("goto {}  {}:", fired, pass)));
    return out;
  }

  static Rules take_alternatives(Rules& rules) {
    std::size_t count = 1;
    while (count < rules.size() && rules[count].joint == Joint::kOr) ++count;
    return std::exchange(rules, rules.subspan(count)).first(count);
  }

  Statements assignments(const RuleSet& set, const std::string& prefix) {
    const std::string end = new_label();
    std::string chain_end = new_label();
    Statements out;
    for (Rules rest = set.rules; !rest.empty();) {
      const Rules rules = take_alternatives(rest);
      const RuleSet::Rule& rule = rules.front();
      if (rule.joint == Joint::kFirst) append(out, generated(std::exchange(chain_end, new_label()) + ":"));
      append(out, alternatives(rules, prefix, chain_end, [&] {
               Statements actions = rule.action ? parse(*rule.action) : Statements{};
               for (Statement& statement : actions) adopt(statement, end);
               if (rule.included) append(actions, assignments(*rule.included, rule.included->name + "."));
               if (rule.returns) append(actions, generated("goto " + end));
               return actions;
             }));
    }
    append(out, generated(fmt::format("{}: {}:", chain_end, end)));
    return out;
  }

  Statements filter(const RuleSet& set) {
    const char* const connective = set.kind == RuleSet::Kind::kMatchAll ? "and" : "or";
    const auto join = [](std::optional<syntax::Expr>& left, const char* word, syntax::Expr right) {
      syntax::Expr both{.kind = syntax::Expr::Kind::kCall,
                        .span = right.span,
                        .head = right.span,
                        .text = word,
                        .is_operator = true};
      if (left) both.arguments = {std::move(*left), right};
      left = left ? std::move(both) : std::move(right);
    };
    Statements out;
    std::optional<syntax::Expr> verdict;
    for (Rules rest = set.rules; !rest.empty();) {
      std::optional<syntax::Expr> either;
      for (const RuleSet::Rule& rule : take_alternatives(rest)) {
        const syntax::Expr test = condition(rule.condition.value_or(Code{origin_}));
        Statements then = firing(rule.name);
        if (tracks_) out.push_back(conditional(test, std::move(then)));
        join(either, "or", test);
      }
      join(verdict, connective, std::move(either).value_or(syntax::Expr{}));
    }
    if (verdict)
      out.push_back({.kind = Statement::Kind::kReturn, .span = verdict->span, .expressions = {*verdict}});
    return out;
  }

  StitchedRules* out_;
  std::string origin_;
  bool tracks_;
  Diagnostics* diagnostics_;
  int labels_ = 0;
};

}  // namespace

StitchedRules::StitchedRules(const RuleSet& set, bool tracks, Diagnostics& diagnostics)
    : variables(set.all_variables()) {
  Stitcher(*this, set, tracks, diagnostics);
}

}  // namespace weir
