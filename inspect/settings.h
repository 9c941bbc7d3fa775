#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "inspect/files/path_patterns.h"
#include "inspect/inputs.h"

namespace usher::inspect {

// What flags and a .usher.yaml can both say.
struct Settings {
  Inputs inputs;
  std::vector<std::string> ignored;  // rule ids or families
  files::PathPatterns excluded;
  std::string baseline;
  std::vector<std::string> values;  // files for `helm template`
  std::filesystem::path file;       // the .usher.yaml, if one was read
  bool submits_dry_runs = false;    // of pods, if the cluster is live

  bool knows_cluster() const { return reads_live(inputs) || !inputs.cluster.files.empty(); }
  // As real paths. Manifests are applied together only if theirs are the same.
  std::set<std::filesystem::path> cluster_files() const;
};

// Finds the settings for each folder, and reads each .usher.yaml once.
class SettingsFiles {
 public:
  // If `isolated`, no file is read.
  explicit SettingsFiles(Settings flags, bool isolated = false);

  // The flags, with what they leave open taken from the nearest .usher.yaml in or above an absolute folder. Folders
  // that share the file get the same object. Throws std::runtime_error with the file and the cause.
  const Settings& nearest(const std::filesystem::path& folder);
  // The same for the folder that holds a file.
  const Settings& of_file(const std::string& path);

 private:
  std::shared_ptr<const Settings> flags_;
  bool isolated_;
  std::map<std::string, std::shared_ptr<const Settings>> by_folder_;
  // By a folder as paths spell it, so that only the first of its files has its path made absolute.
  std::map<std::string, const Settings*> by_spelling_;
};

}  // namespace usher::inspect
