#include "project/sections.hpp"

namespace weir {

Key history_section(Project& project) {
  constexpr double kMostDays = 36'500;
  Retention& kept = project.retention;
  const Form settings = form::record(
      {{"rows_per_check", "The failing rows to keep of each check and run; 0 for none (default: 1000)",
        form::count(0, [&](std::size_t rows) { kept.rows_per_check = rows; })},
       {"keep_days", "How long failing rows are kept (default: 30)",
        form::number(kMostDays, [&](double days) { kept.days = days; })},
       {"keep_size", "The room that all failing rows may take, such as 500MB (default: 1GiB)",
        form::parsed([&](form::Text size) { kept.bytes = parse_byte_size(size); })}});
  return {"history",
          "How many failing rows are kept, and for how long; in the project file only",
          {[&project, settings](const Yaml& value) {
             if (value.span.code->origin != project.files.front())
               throw Error("`history` cannot be in an included file", "move it to " + project.files.front());
             settings.take(value);
           },
           settings.schema}};
}

}  // namespace weir
