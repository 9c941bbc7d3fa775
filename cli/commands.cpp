#include "cli/commands.h"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>
#include <string>

#include "base/text.h"
#include "base/version.h"

namespace usher::cli {

Exit run(int argc, const char* const* argv) {
  CLI::App app("Checks Kubernetes batch and ML workloads, and says what to write instead.", "usher");
  app.set_version_flag("--version", fmt::format("usher {}", version()));
  app.footer(
      "Example:\n  usher check train.yaml\n\nExit status: 0 no error, 1 errors found, 2 usher could not do its job.");
  app.require_subcommand(0, 1);

  Exit exit = Exit::kClean;
  add_check(app, exit);
  // Describing the other commands takes as long as checking a file does.
  if (argc < 2 || std::string_view(argv[1]) != "check") {
    for (const auto add : {add_fix, add_lsp, add_fit, add_serve, add_why, add_audit, add_queues, add_snapshot,
                           add_rules, add_explain, add_completion})
      add(app, exit);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::kClean : Exit::kFailure;
  } catch (const std::exception& error) {
    fmt::print(stderr, "usher: {}\n", printable(error.what()));
    return Exit::kFailure;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return Exit::kFailure;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    std::perror("usher: cannot write to standard output");
    return Exit::kFailure;
  }
  return exit;
}

}  // namespace usher::cli
