#include <CLI/CLI.hpp>

#include <memory>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/files/run.h"
#include "document/encoding.h"

namespace usher::cli {
namespace {

struct FixFlags : Flags {
  bool diff = false;
};

std::string fix_file(const Input& input, const manifest::Rules& rules, inspect::report::File& file, bool diff) {
  manifest::Repairs repairs = manifest::find_repairs(input.text, rules);
  std::string text = manifest::edited(input.text, repairs.edits);
  file.repaired = std::move(repairs.repaired);
  file.found = manifest::check(text, rules);
  if (diff) return inspect::report::as_diff(file.name, input.text, repairs.edits);
  std::string bytes =
      repairs.edits.empty() ? std::string(input.bytes) : document::encode_like(input.bytes, std::move(text));
  if (input.path.is_standard_input()) return bytes;
  if (!repairs.edits.empty()) inspect::files::replace(input.path.path, bytes);
  return {};
}

}  // namespace

void add_fix(CLI::App& app, Exit& exit) {
  const auto flags = std::make_shared<FixFlags>();
  CLI::App& command = *app.add_subcommand("fix", "Repair the faults in manifests that have one evident meaning");
  add_flags(command, *flags);
  command.add_flag("--diff", flags->diff, "Show the repairs as a unified diff, and write nothing");
  command.footer(
      "Examples:\n  usher fix train.yaml\n  usher fix --diff jobs/\n  ./generate | usher fix - | kubectl apply -f -");
  command.callback([flags, &exit] {
    const auto fix = [&](const Input& input, const manifest::Rules& rules, inspect::report::File& file) {
      return fix_file(input, rules, file, flags->diff);
    };
    const bool prints_text = flags->diff || contains(flags->paths, "-");
    exit = run(*flags, fix, prints_text ? stderr : stdout, !flags->diff);
  });
}

}  // namespace usher::cli
