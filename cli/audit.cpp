#include "inspect/audit/audit.h"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <ctime>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/audit/printout.h"
#include "inspect/files/write.h"
#include "inspect/live/reading.h"

namespace usher::cli {
namespace audit_command {
namespace {

using namespace inspect;
using audit::Audit;
using audit::Format;

struct Options {
  Inputs inputs;
  audit::Change change;
  bool all_namespaces = false;
  bool readiness = false;
  std::vector<std::string> logs;
  std::string format = "text";
  std::string output;
};

std::map<std::string, Format> formats() {
  return {{"text", Format::kText},
          {"json", Format::kJson},
          {"policyreport", Format::kPolicyReport},
          {"prometheus", Format::kPrometheus}};
}

Audit::Purpose purpose_of(const Options& options) {
  if (!options.readiness && !options.change.is_given()) return Audit::Purpose::kFindings;
  if (formats().at(options.format) > Format::kJson) {
    throw std::runtime_error(fmt::format("with {}, the format must be text or json",
                                         options.readiness ? "--readiness" : "--with or --without"));
  }
  return options.readiness ? Audit::Purpose::kReadiness : Audit::Purpose::kChange;
}

Exit run_audit(const Options& options) {
  Audit result{.purpose = purpose_of(options), .change = options.change};
  audit::SavedLog log;
  for (const std::string& file : options.logs) log.read_file(file);
  cluster::Reader reader(options.inputs.cluster);
  live::ApiServer api(reader);
  result.policy = live::choose_policy(options.inputs.policy_file, reader);
  result.now = std::time(nullptr);
  if (!options.all_namespaces)
    result.namespace_name =
        options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;
  const audit::Printout printout = [&] {
    const live::Progress progress(reader);
    audit::run_audit(api, result);
    return printout_of(result, formats().at(options.format), log, api);
  }();
  live::print_gaps(result.gaps);
  if (options.output.empty() || options.output == "-") {
    fmt::print("{}", printout.text);
  } else {
    files::write(options.output, printout.text);
  }
  return printout.fails ? Exit::kFindings : Exit::kClean;
}

}  // namespace
}  // namespace audit_command

void add_audit(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<audit_command::Options>();
  CLI::App* command =
      app.add_subcommand("audit", "List what is stuck or would be refused, or what a change would break");
  command->footer(
      "Examples:\n  usher audit -A\n  usher audit -A --readiness --log usher.log\n"
      "  usher audit -A --with lower-quota.yaml\n  usher audit -A --without 'node/a100-*'");
  command->add_flag("-A,--all-namespaces", options->all_namespaces, "Each namespace that the webhook sees");
  CLI::Option* readiness = command->add_flag("--readiness", options->readiness,
                                             "Set each verdict beside what happened, and say what to enforce");
  command->add_option("--log", options->logs, "The webhook's saved log; - is standard input; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->needs(readiness);
  command
      ->add_option("--with", options->change.files,
                   "Judge as if these objects were applied; - is standard input; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->excludes(readiness);
  command->add_option("--without", options->change.removals, "Judge as if this object were deleted; may be repeated")
      ->type_name("KIND/NAME")
      ->allow_extra_args(false)
      ->excludes(readiness);
  add_namespace_flag(*command, options->inputs);
  add_policy_flag(*command, options->inputs);
  command->add_option("--format", options->format, "How to print the answer")
      ->check(CLI::IsMember(audit_command::formats()))
      ->capture_default_str();
  command->add_option("-o,--output", options->output, "In place of standard output; left as it was after any failure")
      ->type_name("FILE");
  add_connection_flags(*command, options->inputs);
  command->callback([options, &exit] { exit = audit_command::run_audit(*options); });
}

}  // namespace usher::cli
