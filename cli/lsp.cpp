#include <CLI/CLI.hpp>

#include <iostream>
#include <memory>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/lsp/server.h"

namespace usher::cli {

void add_lsp(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<inspect::Settings>();
  CLI::App& command = *app.add_subcommand("lsp", "Check manifests in an editor, over the Language Server Protocol");
  command.footer(
      "An editor starts it. What the flags leave open comes from each file's nearest .usher.yaml.\n\n"
      "Example:\n  usher lsp --cluster cluster.yaml");
  add_policy_flag(command, flags->inputs);
  add_cluster_file_flags(command, flags->inputs);
  add_connection_flags(command, flags->inputs);
  add_namespace_flag(command, flags->inputs);
  add_user_flags(command, flags->inputs);
  command.add_flag("--stdio")->description("Use standard input and output, as it always does; some editors pass this");
  command.callback([flags, &exit] {
    std::ios::sync_with_stdio(false);
    exit = inspect::lsp::serve(*flags, std::cin, std::cout) ? Exit::kClean : Exit::kFindings;
  });
}

}  // namespace usher::cli
