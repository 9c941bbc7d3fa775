#pragma once

#include <string>
#include <vector>

#include "cli/commands.h"
#include "inspect/files/run.h"

// What `usher check` and `usher fix` have in common.
namespace usher::cli {

struct FileFlags {
  inspect::files::Run run;
  std::vector<std::string> excluded;
  std::string format = "text";
  bool strict = false;
};

void add_file_flags(CLI::App& command, FileFlags& flags);
// Prints any diff or repaired text, and then the report.
Exit run_on_files(FileFlags& flags);

}  // namespace usher::cli
