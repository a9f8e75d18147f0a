#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "cli/project_options.hpp"
#include "project/rule_tests.hpp"
#include "publish/changes.hpp"
#include "publish/freeze.hpp"
#include "publish/reference.hpp"
#include "publish/shelf.hpp"
#include "report/publication_report.hpp"
#include "report/test_report.hpp"

namespace weir {
namespace {

std::string login_name() {
  const passwd* const account = ::getpwuid(::getuid());
  return account != nullptr ? account->pw_name : fmt::format("user {}", ::getuid());
}

Frozen freeze_guarded(const Project& project, const RuleSetSpec& spec, const Console& console) {
  OpenTables tables(project);
  return tables.variables().guard([&] { return freeze(project, spec, tables, console.resources); });
}

/// The tests of a set and of those that it includes.
TestReport test_with_includes(const Project& project, const std::string& name, Console& console) {
  OpenTables tables(project);
  const TestSetting setting{project.library, &tables, console_session(console), console.resources};
  TestReport all;
  for (const RuleSetSpec* const spec : with_includes(project, project.rulesets.at(name)))
    std::ranges::move(run_tests(spec->set, spec->tests, setting).tests, std::back_inserter(all.tests));
  for (TestResult& test : all.tests) {
    if (test.error) tables.variables().conceal(*test.error);
  }
  return all;
}

class PublishCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"publish", "Test a rule set, and freeze it as its next version",
            "  weir publish pricing --note 'Spring rates'\n  weir publish pricing --major --name live --replace"};
  }

  void declare(Options& options) override {
    options.text("RULESET", "", "A rule set of the project; or a version or exported file, to publish again", set_)
        .required();
    options.text("--note", "TEXT", "Why", request_.note);
    options.text("--by", "WHO", "Who publishes (default: the login name)", request_.by);
    options.flag("--major", "Go on to the next major version, such as 2.0 after 1.3", request_.is_major);
    options.text("--name", "NAME", "A published name, by which `weir apply` finds this version", request_.name);
    options.flag("--replace", "Take that name from the version that has it", request_.replaces);
    declare_project(options, path_);
  }

  int run(Console& console) override {
    if (request_.replaces && request_.name.empty())
      throw Error("--replace needs --name", "it moves a published name; a version itself is never replaced");
    if (request_.by.empty()) request_.by = login_name();
    const Referent source = open_reference(set_, path_);
    const RuleSetSpec& spec = source.project.rulesets.at(source.name);
    if (source.project.rulesets.find(request_.name) != nullptr ||
        source.project.rules.find(request_.name) != nullptr)
      throw Error(fmt::format("`{}` is defined in the project, so it cannot be a published name", request_.name),
                  fmt::format("{}@latest is always the newest version", spec.set.name));

    TestReport tests = test_with_includes(source.project, source.name, console);
    if (tests.status() != Status::kPassed) return refuse(tests, console);
    Frozen frozen = freeze_guarded(source.project, spec, console);
    // A table may have changed in the meantime, so the copy has to pass too.
    tests = test_with_includes(thaw("the frozen copy", frozen.contents), source.name, console);
    if (tests.status() != Status::kPassed) return refuse(tests, console);

    const PublishReport report{Shelf(path_).add(spec.set.name, frozen.contents, request_), tests.tests.size(),
                               std::move(frozen.parts)};
    console.print(console.json ? render_json(report) : render_terminal(report, console.output));
    return kExitHolds;
  }

 private:
  static int refuse(const TestReport& tests, Console& console) {
    console.print(console.json ? render_json(tests) : render_terminal(tests, console.output));
    console.log("Nothing was published.\n");
    return tests.status() == Status::kError ? kExitError : kExitFailed;
  }

  std::string set_;
  std::string path_;
  PublishRequest request_;
};

class VersionsCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"versions", "List the published versions of a project's rule sets",
            "  weir versions\n  weir versions pricing"};
  }

  void declare(Options& options) override {
    options.add("RULESET", "", "One rule set (default: all)", [this](const std::string& name) { set_ = name; });
    declare_project(options, path_);
  }

  int run(Console& console) override {
    std::vector<Publication> versions = Shelf(path_).list();
    for (auto each = versions.begin(); each != versions.end(); ++each) {
      const auto took_it = [&](const Publication& later) { return name_key(later.name) == name_key(each->name); };
      if (std::any_of(std::next(each), versions.end(), took_it)) each->name.clear();
    }
    if (set_)
      std::erase_if(versions, [&](const Publication& each) { return name_key(each.set) != name_key(*set_); });
    if (versions.empty()) {
      // An empty list must not hide a slip in a name.
      const Project project = load_project(path_);
      if (set_) (void)project.rulesets.at(*set_);
    }
    console.print(console.json ? render_json(versions) : render_terminal(versions, console.output));
    return kExitHolds;
  }

 private:
  std::string path_;
  std::optional<std::string> set_;
};

class ChangesCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"changes", "Show what differs between two versions of a rule set",
            "  weir changes pricing@1.0 pricing@1.1\n  weir changes pricing@latest pricing"};
  }

  void declare(Options& options) override {
    options.text("OLD", "", "A version, a published name, an exported file or a rule set as it is now", old_)
        .required();
    options.text("NEW", "", "The same", new_).required();
    declare_project(options, path_);
  }

  int run(Console& console) override {
    std::string before = contents_of(old_, console);
    const ChangeReport report{old_, new_, find_changes(std::move(before), contents_of(new_, console))};
    console.print(console.json ? render_json(report) : render_terminal(report, console.output));
    return report.changes.empty() ? kExitHolds : kExitFailed;
  }

 private:
  [[nodiscard]] std::string contents_of(const std::string& reference, const Console& console) const {
    if (std::optional<VersionFile> file = find_version(reference, path_)) return std::move(file->text);
    const Project project = load_project(path_);
    return freeze_guarded(project, project.rulesets.at(reference), console).contents;
  }

  std::string old_;
  std::string new_;
  std::string path_;
};

class ExportCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"export", "Write a published version as one file, which `weir apply` runs with no project",
            "  weir export pricing@1.0 pricing-1.0.yml"};
  }

  void declare(Options& options) override {
    options.text("VERSION", "", "Such as pricing@1.0 or pricing@latest, or a published name", version_).required();
    options.text("OUT", "", "The file to write, ending in .yml", out_).required();
    declare_project(options, path_);
  }

  int run(Console& console) override {
    const std::optional<VersionFile> version = find_version(version_, path_);
    if (!version)
      throw Error(fmt::format("`{}` is not a published version", version_),
                  "write NAME@1.0 or NAME@latest; `weir versions` lists them");
    if (!out_.ends_with(".yml") && !out_.ends_with(".yaml"))
      throw Error(fmt::format("{} does not end in .yml", out_),
                  "that is how `weir apply` tells a file from a name");
    refuse_to_destroy();
    OutputFile file(out_);
    file.file().write(version->text);
    file.publish();
    console.print(
        console.json ? render_export_json(version->publication, out_)
                     : fmt::format("Wrote {} to {}.\n", printable(version->publication.label()), printable(out_)));
    return kExitHolds;
  }

 private:
  /// The files of a project end in .yml too.
  void refuse_to_destroy() const {
    if (Shelf(path_).holds(out_))
      throw Error(fmt::format("{} is in the store, which only `weir publish` writes", out_));
    if (std::error_code ignored; std::filesystem::exists(out_, ignored) && !is_version_file(out_))
      throw Error(fmt::format("{} exists, and is not an exported version", out_), "choose another name");
  }

  std::string version_;
  std::string out_;
  std::string path_;
};

}  // namespace

std::unique_ptr<Command> publish_command() { return std::make_unique<PublishCommand>(); }
std::unique_ptr<Command> versions_command() { return std::make_unique<VersionsCommand>(); }
std::unique_ptr<Command> changes_command() { return std::make_unique<ChangesCommand>(); }
std::unique_ptr<Command> export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace weir
