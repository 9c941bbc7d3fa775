#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/files/run.h"

namespace usher::cli {

void add_check(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *app.add_subcommand("check", "Check manifests, and say what to write instead");
  add_flags(command, *flags);
  command.footer(
      "Examples:\n  usher check train.yaml\n  usher check --policy policy.yaml --cluster cluster.yaml jobs/\n"
      "  helm template ./chart | usher check -");
  command.callback([flags, &exit] {
    const auto check = [](const Input& input, const manifest::Rules& rules, inspect::report::File& file) {
      file.found = manifest::check(input.text, rules);
      return std::string();
    };
    exit = run(*flags, check, stdout);
  });
}

}  // namespace usher::cli
