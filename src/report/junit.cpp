#include <fmt/format.h>

#include "base/text.hpp"
#include "report/check_report.hpp"
#include "report/markup.hpp"
#include "report/test_report.hpp"

namespace weir {
namespace {

class Suite {
 public:
  explicit Suite(std::string_view name) : name_(escape_markup(name)) {}

  /// `outcome` is "failure", "error", "skipped", or empty for a pass.
  void add(std::string_view test, std::string_view outcome, std::string_view message,
           const std::vector<std::string>& lines) {
    ++tests_;
    failures_ += outcome == "failure" ? 1 : 0;
    errors_ += outcome == "error" ? 1 : 0;
    skipped_ += outcome == "skipped" ? 1 : 0;
    cases_ += fmt::format(R"(    <testcase classname="{}" name="{}")", name_, escape_markup(test));
    if (outcome.empty()) {
      cases_ += "/>\n";
      return;
    }
    cases_ += fmt::format(">\n      <{} message=\"{}\">", outcome, escape_markup(message));
    for (const std::string& line : lines) cases_ += escape_markup(line) + '\n';
    cases_ += fmt::format("</{}>\n    </testcase>\n", outcome);
  }

  [[nodiscard]] std::string document() const {
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                       name_, tests_, failures_, errors_, skipped_, cases_);
  }

 private:
  std::string name_;
  std::string cases_;
  int tests_ = 0;
  int failures_ = 0;
  int errors_ = 0;
  int skipped_ = 0;
};

}  // namespace

std::string render_junit(const CheckReport& report) {
  Suite suite(report.tables.size() == 1 ? report.tables[0].name : "weir");
  for (const CheckResult& check : report.checks) {
    std::vector<std::string> lines;
    for (const FailedRow& example : check.examples) lines.push_back(describe(example));
    if (check.error) {
      suite.add(check.name, "error", check.error->message, {});
    } else if (check.status == Status::kEmpty) {
      suite.add(check.name, check.holds ? "skipped" : "failure", describe_emptiness(check), {});
    } else {
      suite.add(
          check.name, check.holds ? "" : "failure",
          fmt::format("{} of {} failed", with_commas(check.tally.failed),
                      count_of(check.tally.judged(), check.scope == CheckScope::kRows
                                                         ? "row"
                                                         : (check.scope == CheckScope::kSet ? "table" : "group"))),
          lines);
    }
  }
  for (const TableSummary& table : report.tables) {
    if (table.read.malformed == 0) continue;
    std::vector<std::string> lines;
    for (const Malformed& record : table.read.listed)
      lines.push_back(fmt::format("{}, line {}: {}", record.file, record.line, record.reason));
    suite.add("every line is a row", "failure", count_of(table.read.malformed, "malformed line"), lines);
  }
  return suite.document();
}

std::string render_junit(const TestReport& report) {
  Suite suite("weir test");
  for (const TestResult& test : report.tests) {
    std::vector<std::string> lines;
    for (const Observation& seen : test.observations) {
      if (!seen.agrees)
        lines.push_back(fmt::format("{}: expected {}, actual {}", seen.what, seen.expected.value_or("(missing)"),
                                    seen.actual.value_or("(missing)")));
    }
    const std::string name = fmt::format("{}: {}", test.subject, test.name);
    if (test.error) {
      suite.add(name, "error", test.error->message, {});
    } else {
      suite.add(name, lines.empty() ? "" : "failure", test.place, lines);
    }
  }
  return suite.document();
}

}  // namespace weir
