#include "cli/files.h"

#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "base/text.h"
#include "cli/inputs.h"

namespace usher::cli {
namespace {

auto report_writers() {
  return std::map<std::string, decltype(&inspect::report::as_text)>{{"text", inspect::report::as_text},
                                                                    {"json", inspect::report::as_json},
                                                                    {"sarif", inspect::report::as_sarif},
                                                                    {"junit", inspect::report::as_junit},
                                                                    {"github", inspect::report::as_github}};
}

bool takes_colour(std::FILE* stream) {
  const char* refused = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return ::isatty(::fileno(stream)) != 0 && (refused == nullptr || *refused == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A failure shows when the stream is flushed at exit.
void put_bytes(std::FILE* stream, std::string_view bytes) {
  static_cast<void>(std::fwrite(bytes.data(), 1, bytes.size(), stream));
}

}  // namespace

void add_file_flags(CLI::App& command, FileFlags& flags) {
  Inputs& inputs = flags.run.flags.inputs;
  command
      .add_option("PATH", flags.run.paths, "A file, a folder of .yaml, .yml and .json files, or - for standard input")
      ->required()
      ->type_name("");
  add_policy_flag(command, inputs);
  add_cluster_file_flags(command, inputs);
  add_connection_flags(command, inputs);
  add_namespace_flag(command, inputs);
  add_user_flags(command, inputs);
  command.add_option("--format", flags.format, "The form of the report; text by default")
      ->check(CLI::IsMember({"text", "json", "sarif", "junit", "github"}));
  command.add_flag("--strict", flags.strict, "Exit with 1 for warnings too");
  command.add_option("--ignore", flags.run.flags.ignored, "Turn off a rule, or a family of rules; may be repeated")
      ->type_name("RULE")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--exclude", flags.excluded,
                  "Skip what matches this pattern, written as in .gitignore; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  command.add_flag("--force-exclude", flags.run.force_exclude,
                   "Treat files that are named like those found in a folder");
  command.add_option("--baseline", flags.run.flags.baseline, "Report only the findings that this file does not hold")
      ->type_name("FILE");
  command.add_flag("--isolated", flags.run.isolated, "Read no .usher.yaml");
  command.add_option("--stdin-filename", flags.run.stdin_name, "What to call standard input in the report")
      ->type_name("NAME");
}

Exit run_on_files(FileFlags& flags) {
  using inspect::files::Task;
  flags.run.flags.excluded = {std::filesystem::current_path(), views_of(flags.excluded)};
  const inspect::files::Outcome outcome = inspect::files::run(flags.run);
  put_bytes(stdout, outcome.output);
  static_cast<void>(std::fflush(stdout));
  for (const std::string& failure : outcome.failures) fmt::print(stderr, "usher: {}\n", printable(failure));

  const Task task = flags.run.task;
  const bool is_filter = task == Task::kDiff || (task == Task::kFix && contains(flags.run.paths, "-"));
  std::FILE* report_to = is_filter ? stderr : stdout;
  const inspect::report::Totals totals = inspect::report::totals_of(outcome.files);
  // A filter that has nothing to say keeps quiet.
  const bool quiet = is_filter && flags.format == "text" && totals.errors + totals.warnings + totals.repaired == 0;
  if (!quiet && (outcome.failures.empty() || !outcome.files.empty())) {
    const inspect::report::Options options{takes_colour(report_to), flags.strict,    task != Task::kDiff,
                                           outcome.unread,          outcome.skipped, outcome.rules(),
                                           outcome.baseline};
    put_bytes(report_to, report_writers().at(flags.format)(outcome.files, options));
  }
  if (!outcome.failures.empty()) return Exit::kFailure;
  return totals.errors > 0 || (flags.strict && totals.warnings > 0) ? Exit::kFindings : Exit::kClean;
}

}  // namespace usher::cli
