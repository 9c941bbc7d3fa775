#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/files.h"

namespace usher::cli {

void add_fix(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<FileFlags>();
  CLI::App& command = *app.add_subcommand("fix", "Repair the faults in manifests that have one evident meaning");
  add_file_flags(command, *flags);
  flags->run.task = inspect::files::Task::kFix;
  command.add_flag_callback(
      "--diff", [flags] { flags->run.task = inspect::files::Task::kDiff; },
      "Show the repairs as a unified diff, and write nothing");
  command.footer(
      "Examples:\n  usher fix train.yaml\n  usher fix --diff jobs/\n  ./generate | usher fix - | kubectl apply -f -");
  command.callback([flags, &exit] { exit = run_on_files(*flags); });
}

}  // namespace usher::cli
