#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/checker.h"
#include "inspect/files/paths.h"
#include "inspect/files/run.h"
#include "inspect/render/target.h"

namespace usher::inspect::files {

// One text on its way through a run.
class Job {
 public:
  Job(Path where, std::string shown_name, const Settings& own_settings)
      : path(std::move(where)), name(std::move(shown_name)), settings(&own_settings) {}
  // The target has been rendered, and outlives the job.
  explicit Job(const render::Target& rendered);

  // As UTF-8. Nothing for a file that is not Kubernetes'. Throws std::runtime_error if it cannot be read.
  std::optional<std::string_view> text();
  // Text on standard input, or in a file that is named, is about to be applied as it stands.
  manifest::Unfinished unfinished() const {
    return {.has_placeholders = !path.named, .is_partial = path.is_patch, .changes = changes};
  }
  // Fills in the results. It changes no file.
  void examine(Task task);
  // Writes the repairs. If it cannot, that is its failure, and the report is on the text as it was.
  void save();
  bool has_error() const;

  Path path;
  std::string name;
  const Settings* settings;
  const render::Target* target = nullptr;  // null for a file
  std::string changes;                     // as in Unfinished
  Contents contents;
  std::optional<Checker> checker;

  std::optional<report::File> file;
  std::set<std::string> kinds_passed_over;
  std::string output;
  std::string failure;
  bool is_foreign = false;

 private:
  void check(std::string_view text);

  std::optional<std::string> bytes_;
  std::optional<std::string> decoded_;  // only if the bytes are UTF-16
  std::optional<std::string> repaired_bytes_;
};

// Gives each job the checker for its settings and for the files at hand, or else the cause as its failure.
void provide_checkers(std::vector<Job>& jobs);

}  // namespace usher::inspect::files
