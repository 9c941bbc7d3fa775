#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inspect/checker.h"
#include "inspect/files/kustomization.h"

namespace usher::inspect::lsp {

// How one open file is to be judged: as `usher check` would in the folder of its .usher.yaml.
struct Surroundings {
  // With the objects of the other files. Nothing for a file that is skipped, such as a chart's template.
  std::optional<Checker> checker;
  manifest::Unfinished unfinished;
  bool knows_cluster = false;
  std::shared_ptr<const std::string> changes;  // what `unfinished` points into
};

// The files on disk around those that are open. A keystroke reads none of them.
class Workspace {
 public:
  explicit Workspace(Settings flags) : flags_(std::move(flags)) {}

  // Whether a .usher.yaml, a policy or a cluster file has changed since it was read.
  bool is_stale() const;
  // To be called when a file may have changed on disk.
  void forget_files();
  // `path` is absolute. Throws std::runtime_error for settings, a policy or a cluster that cannot be read.
  Surroundings& around(const std::string& path);

 private:
  using Time = std::filesystem::file_time_type;

  Surroundings read_around(const std::string& path);
  FilesAtHand others_beside(const std::string& path, const Settings& own, SettingsFiles& settings);

  Settings flags_;
  std::map<std::string, Time> watched_;
  std::map<std::filesystem::path, Checker> checkers_;          // by .usher.yaml
  std::map<std::string, std::pair<Time, Contents>> contents_;  // by file
  files::Kustomizations kustomizations_;
  std::map<std::string, Surroundings> surroundings_;
};

}  // namespace usher::inspect::lsp
