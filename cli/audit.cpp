#include "inspect/audit/audit.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/live/json.h"
#include "inspect/live/reading.h"

namespace usher::cli {
namespace {

struct AuditOptions {
  Inputs inputs;
  inspect::audit::Change change;
  bool all_namespaces = false;
  std::string format = "text";
};

Exit print_audit(const AuditOptions& options) {
  cluster::Reader reader(options.inputs.cluster);
  inspect::audit::Audit result{.policy = inspect::live::choose_policy(options.inputs.policy_file, reader)};
  if (!options.all_namespaces)
    result.namespace_name =
        options.inputs.namespace_name.empty() ? reader.default_namespace() : options.inputs.namespace_name;
  inspect::audit::run_audit(reader, options.change, result);
  inspect::live::print_gaps(result.gaps);
  const bool tries_change = options.change.is_given();
  if (options.format == "json") {
    inspect::Json json = tries_change ? changes_json(result) : audit_json(result);
    json["unread"] = inspect::live::json_of(result.gaps);
    json["policy"] = inspect::text_or_null(result.policy.source);
    fmt::print("{}", inspect::dumped(json));
  } else {
    fmt::print("{}", tries_change ? changes_text(result) : audit_text(result));
  }
  // One namespace does not answer for the administrator's objects.
  const auto fails = [&](const inspect::audit::Judged& object) {
    return tries_change ? gets_worse(object)
                        : object.decision.verdict == Verdict::kDeny &&
                              (options.all_namespaces || !object.decision.namespace_name.empty());
  };
  return std::ranges::any_of(result.objects, fails) ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_audit(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<AuditOptions>();
  CLI::App* command =
      app.add_subcommand("audit", "List what is stuck or would be refused, or what a change would break");
  command->footer(
      "Examples:\n  usher audit -A\n  usher audit -A --with lower-quota.yaml\n  usher audit -A --without "
      "'node/a100-*'");
  command->add_flag("-A,--all-namespaces", options->all_namespaces, "Each namespace that the webhook sees");
  command
      ->add_option("--with", options->change.files,
                   "Judge as if these objects were applied; - is standard input; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command->add_option("--without", options->change.removals, "Judge as if this object were deleted; may be repeated")
      ->type_name("KIND/NAME")
      ->allow_extra_args(false);
  add_namespace_flag(*command, options->inputs);
  add_policy_flag(*command, options->inputs);
  add_format_flag(*command, options->format);
  add_connection_flags(*command, options->inputs);
  command->callback([options, &exit] { exit = print_audit(*options); });
}

}  // namespace usher::cli
