#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "inspect/settings.h"

// Kustomizations and charts, as the user's own kubectl and helm render them.
namespace usher::inspect::render {

struct Options {
  bool allow_remote = false;
  std::vector<std::string> helm_arguments;
  std::vector<std::string> kustomize_arguments;
};

// What is rendered, and judged as one release.
struct Target {
  std::filesystem::path file;  // its kustomization.yaml or Chart.yaml, as the user would write it
  const Settings* settings = nullptr;
  std::set<std::filesystem::path> sources;  // real paths of the files that a kustomization takes in
  std::vector<std::string> remote;          // what it would fetch
  std::string text;                         // once it is rendered
  std::string failure;

  bool is_chart() const { return file.filename() == "Chart.yaml"; }
  std::filesystem::path folder() const { return file.has_parent_path() ? file.parent_path() : "."; }
};

// Leaves out what is only a part of another: a base, a component, a subchart or a library chart. A base or subchart
// stays if it, or its folder, is among the `arguments`.
std::vector<Target> targets_among(const std::vector<std::string>& files, const std::vector<std::string>& arguments,
                                  SettingsFiles& settings);

// Fills in the text. Throws std::runtime_error with the cause, and with what the tool said.
void render(Target& target, const Options& options);

}  // namespace usher::inspect::render
