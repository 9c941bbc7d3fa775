#include "inspect/stuck/why.h"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <ctime>
#include <memory>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/live/installed_policy.h"
#include "inspect/live/reading.h"

namespace usher::cli {
namespace {

struct WhyOptions {
  Inputs inputs;
  std::string kind;
  std::string name;
  std::string format = "text";
};

Exit run_why(const WhyOptions& options) {
  using namespace inspect;
  const stuck::Question question = stuck::question_about(options.kind, options.name, options.inputs.namespace_name);
  cluster::Reader reader(options.inputs.cluster);
  const live::ChosenPolicy chosen = live::choose_policy(options.inputs.policy_file, reader);
  const stuck::Answer answer = [&] {
    const live::Progress progress(reader);
    live::ApiServer api(reader);
    return stuck::ask_why(question, api, chosen.policy, std::time(nullptr));
  }();
  live::print_gaps(answer.gaps);
  if (options.format == "json") {
    Json json = answer_json(answer);
    json["policy"] = text_or_null(chosen.source);
    fmt::print("{}", dumped(json));
  } else {
    fmt::print("{}", answer_text(answer));
  }
  return answer.situation.needs_action() ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_why(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<WhyOptions>();
  CLI::App* command = app.add_subcommand("why", "Say why a workload is not running, and what to do");
  command->footer("Exit status 1 if it will not run unless someone acts.\n\nExample:\n  usher why job/train -n ml");
  command->add_option("object", options->kind, "As for kubectl: job/train, jobs.batch/train, po/train-x7k2p")
      ->type_name("KIND/NAME")
      ->required();
  command->add_option("name", options->name, "The name, where it follows the kind after a space")->type_name("NAME");
  add_namespace_flag(*command, options->inputs);
  add_policy_flag(*command, options->inputs);
  add_format_flag(*command, options->format);
  add_connection_flags(*command, options->inputs);
  command->callback([options, &exit] { exit = run_why(*options); });
}

}  // namespace usher::cli
