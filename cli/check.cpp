#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/files.h"

namespace usher::cli {
namespace {

struct CheckFlags : FileFlags {
  bool renders = false;
  inspect::render::Options render;
  std::vector<std::string> set_values;
};

void add_render_flags(CLI::App& command, CheckFlags& flags) {
  CLI::Option* render =
      command.add_flag("--render", flags.renders, "Judge what kubectl and helm make of each kustomization and chart");
  const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* type,
                            const std::string& help) {
    command.add_option(name, list, help + "; may be repeated")->type_name(type)->allow_extra_args(false)->needs(render);
  };
  add_list("-f,--values", flags.run.flags.values, "FILE", "Values for each chart");
  add_list("--set", flags.set_values, "KEY=VALUE", "A value for each chart");
  add_list("--helm-arg", flags.render.helm_arguments, "ARG", "A further argument for `helm template`");
  add_list("--kustomize-arg", flags.render.kustomize_arguments, "ARG", "A further argument for `kubectl kustomize`");
  command.add_flag("--allow-remote", flags.render.allow_remote, "Let kustomize fetch remote bases and files")
      ->needs(render);
}

Exit run_check(CheckFlags& flags) {
  for (const std::string& value : flags.set_values) flags.render.helm_arguments.push_back("--set=" + value);
  if (flags.renders) flags.run.render = flags.render;
  flags.run.flags.submits_dry_runs = true;
  return run_on_files(flags);
}

}  // namespace

void add_check(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<CheckFlags>();
  CLI::App& command = *app.add_subcommand("check", "Check manifests, and say what to write instead");
  add_file_flags(command, *flags);
  command
      .add_option("--write-baseline", flags->run.write_baseline, "Record today's findings in this file, for --baseline")
      ->type_name("FILE");
  add_render_flags(command, *flags);
  command.footer(
      "Examples:\n  usher check train.yaml\n  usher check --policy policy.yaml --cluster cluster.yaml jobs/\n"
      "  helm template ./chart | usher check -\n  usher check --render overlays/prod");
  command.callback([flags, &exit] { exit = run_check(*flags); });
}

}  // namespace usher::cli
