#pragma once

#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/files/paths.h"
#include "inspect/report/report.h"

// What `usher check` and `usher fix` have in common.
namespace usher::cli {

struct Flags {
  Inputs inputs;
  std::vector<std::string> paths;
  std::string format = "text";
  std::vector<std::string> ignored;
  std::string stdin_name = "<stdin>";
  std::vector<std::string> excluded;
  std::string excluded_from;  // the folder that those patterns start at
  bool force_exclude = false;
  bool isolated = false;
  bool strict = false;
};

void add_flags(CLI::App& command, Flags& flags);

struct Input {
  const inspect::files::Path& path;
  std::string_view bytes;
  std::string_view text;  // as UTF-8
};

// Fills in the report on one file, and returns what to print for it. Many run at once.
using Work = std::function<std::string(const Input&, const manifest::Rules&, inspect::report::File&)>;

// Does the work on all cores. Prints what each returns in the order of the files, then the report to `report_to`.
Exit run(const Flags& given, const Work& work, std::FILE* report_to, bool written = true);

}  // namespace usher::cli
