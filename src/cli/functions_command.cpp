#include "cli/console.hpp"
#include "report/function_reference.hpp"

namespace weir {
namespace {

class FunctionsCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"functions", "List the functions of the rule language", "  weir functions\n  weir functions date"};
  }

  void declare(Options& options) override {
    options.text("WORD", "", "Only the functions that mention this", topic_);
    options.flag("--markdown", "Print the whole reference as Markdown", markdown_);
  }

  int run(Console& console) override {
    console.print(markdown_ ? render_function_reference() : render_functions(topic_, console.json));
    return kExitHolds;
  }

 private:
  std::string topic_;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> functions_command() { return std::make_unique<FunctionsCommand>(); }

}  // namespace weir
