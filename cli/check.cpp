#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/files.h"

namespace usher::cli {

void add_check(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<FileFlags>();
  CLI::App& command = *app.add_subcommand("check", "Check manifests, and say what to write instead");
  add_file_flags(command, *flags);
  command.footer(
      "Examples:\n  usher check train.yaml\n  usher check --policy policy.yaml --cluster cluster.yaml jobs/\n"
      "  helm template ./chart | usher check -");
  command.callback([flags, &exit] { exit = run_on_files(*flags); });
}

}  // namespace usher::cli
