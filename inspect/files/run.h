#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/checker.h"
#include "inspect/render/target.h"
#include "inspect/report/report.h"
#include "inspect/settings.h"

// `usher check` and `usher fix` on files and folders.
namespace usher::inspect::files {

enum class Task { kCheck, kFix, kDiff };

struct Run {
  Task task = Task::kCheck;
  std::vector<std::string> paths;
  Settings flags;
  std::string stdin_name = "<stdin>";
  bool force_exclude = false;  // files that are named are treated like those found in a folder
  bool isolated = false;       // no .usher.yaml is read
  // With these, kustomizations and charts are rendered, and judged in place of their sources.
  std::optional<render::Options> render;
  std::string write_baseline;  // the file in which to record the findings
};

struct Outcome {
  std::vector<report::File> files;
  std::string output;                 // the diffs, or standard input as repaired
  std::vector<std::string> failures;  // each is a thing that could not be read, judged or written
  report::Skipped skipped;
  report::BaselineCounts baseline;
  std::vector<cluster::Gap> unread;
  std::vector<Checker> checkers;  // one for each policy, since findings point at its rules

  // Those of all the policies, each id once.
  std::vector<const validators::Rule*> rules() const;
};

// Works on all cores, and gives the files in a fixed order. Throws std::runtime_error where no file can be judged.
Outcome run(const Run& request);

}  // namespace usher::inspect::files
