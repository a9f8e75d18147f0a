#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/scratch_folder.hpp"
#include "base/text.hpp"
#include "flow/process.hpp"
#include "flow/step_call.hpp"
#include "io/open_sink.hpp"
#include "io/open_table.hpp"
#include "report/json_parts.hpp"
#include "transform/convert.hpp"

namespace weir {
namespace {

namespace fs = std::filesystem;

std::string upper(const std::string& name) {
  Arena arena;
  return std::string(to_upper(name, arena));
}

/// Changes no variable unless all the values are good.
void take_variables(const std::string& path, FlowValues& variables) {
  const Json given = Json::parse(read_text_file(path), nullptr, false);
  if (!given.is_object()) throw Error("what the script wrote to WEIR_SET is not a JSON object");
  FlowValues changed = variables;
  for (const auto& [name, value] : given.items()) {
    if (value.is_structured()) throw Error(fmt::format("the variable `{}` cannot be a list or an object", name));
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    changed.at(name).assign(value.is_null() ? std::nullopt : std::optional(text));
  }
  variables = std::move(changed);
}

}  // namespace

void run_script(StepCall& call) {
  FlowContext& context = call.context;
  const ScratchFolder scratch;
  const std::string_view extension = format_name(format_named(call.text("format", "csv")));
  const std::string output = scratch.path() / fmt::format("returned.{}", extension);
  const std::string given = scratch.path() / "vars.json";
  const std::string returned = scratch.path() / "set.json";
  ProcessRequest request{
      .words = call.texts("run"),
      .folder = call.step.folder,
      .environment = {{"WEIR_INPUT", ""}, {"WEIR_OUTPUT", output}, {"WEIR_VARS", given}, {"WEIR_SET", returned}},
      .seconds = parse_time_limit(call.text("timeout", "600")),
      .log = [&](std::string_view text) { context.log(std::string(text)); }};
  if (call.step.has("script")) request.words = {call.text("python", "python3"), fs::absolute(call.path("script"))};

  for (const auto& [name, table] : call.named_tables()) {
    const std::string path = scratch.path() / fmt::format("table-{}.{}", name, extension);
    const RunReport written = convert_table(*table, sink_opener(path, {}, context.resources), context.resources);
    if (name == kStepInput) call.rows = written.outputs.front().rows;
    request.environment[name == kStepInput ? "WEIR_INPUT" : "WEIR_INPUT_" + upper(name)] = path;
  }
  OutputFile variables(given);
  variables.file().write(dump(typed_json(call.scope.variables.shown())));
  variables.publish();
  for (const FlowValue& value : call.scope.variables.all())
    request.environment["WEIR_VAR_" + upper(value.name)] = value.text.value_or("");

  context.opened.emplace_back(context.project);
  run_process(request);

  if (fs::exists(output)) {
    // The copy's fields may still ask the original for the order of its dates.
    const Source& table = *context.made.emplace_back(open_table(output));
    call.rows = convert_table(table, call.output(), context.resources).outputs.front().rows;
  } else if (call.step.has("table")) {
    call.note = "returned no table, so its input goes on";
  }
  if (fs::exists(returned)) take_variables(returned, call.scope.variables);
}

}  // namespace weir
