#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/completion/scripts.h"
#include "validators/rule.h"

namespace usher::cli {
namespace completion {
namespace {

// From the type as --help shows it: FILE, or TEXT:{text,json}.
Values values_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::string names = type + option.get_name(true);
  const std::string folded = lower(names.substr(0, names.find('{')));
  const std::size_t open = type.find('{');
  if (open == std::string::npos) {
    return {.files = folded.find("file") != std::string::npos || folded.find("path") != std::string::npos};
  }
  Values values;
  for (const std::string_view choice : split(std::string_view(type).substr(open + 1, type.find('}') - open - 1), ',')) {
    values.choices.emplace_back(choice.substr(0, choice.find("->")));
  }
  return values;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

void add_commands(const CLI::App& app, const std::string& path, std::vector<Command>& commands) {
  Command command{.path = path};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    if (!option->nonpositional()) {
      command.arguments = values_of(*option);
      continue;
    }
    Flag flag{.description = first_line(option->get_description()),
              .takes_value = option->get_items_expected_max() > 0,
              .values = values_of(*option)};
    for (const std::string& name : option->get_snames()) flag.names.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    command.flags.push_back(std::move(flag));
  }
  if (path == "usher_explain") {
    for (const std::string_view id : validators::rule_ids()) command.arguments.choices.emplace_back(id);
  }
  const std::vector<const CLI::App*> subcommands = app.get_subcommands({});
  for (const CLI::App* below : subcommands) {
    command.subcommands.push_back({below->get_name(), first_line(below->get_description())});
  }
  commands.push_back(std::move(command));
  for (const CLI::App* below : subcommands) add_commands(*below, path + '_' + below->get_name(), commands);
}

}  // namespace
}  // namespace completion

void add_completion(CLI::App& app, Exit& /*exit*/) {
  const auto shell = std::make_shared<std::string>();
  CLI::App* command = app.add_subcommand("completion", "Print a script that completes usher's arguments in a shell");
  command->footer(
      "Example:\n  source <(usher completion bash)\n  source <(usher completion zsh)\n  usher completion fish | "
      "source");
  command->add_option("shell", *shell, "The shell")->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  command->callback([&app, shell] {
    std::vector<completion::Command> commands;
    completion::add_commands(app, "usher", commands);
    if (*shell == "bash") fmt::print("{}", completion::bash_script(commands));
    if (*shell == "zsh") fmt::print("{}", completion::zsh_script(commands));
    if (*shell == "fish") fmt::print("{}", completion::fish_script(commands));
  });
}

}  // namespace usher::cli
