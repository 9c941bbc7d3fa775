#pragma once

#include <string>
#include <vector>

#include "inspect/files/kustomization.h"
#include "inspect/files/paths.h"
#include "inspect/settings.h"

namespace usher::inspect::files {

struct Walk {
  std::vector<Path> paths;
  std::vector<std::string> renderable;  // each kustomization and Chart.yaml among them
  std::size_t chart_templates = 0;      // files that were skipped
  std::size_t excluded = 0;             // files and folders, by .gitignore or a pattern
  Kustomizations kustomizations;        // those in and above the folders that it met
};

// Each folder gives way to its .yaml, .yml and .json files, in order of name, without hidden folders, a chart's
// templates, and what .gitignore or the settings exclude. With `as_if_found`, a file that is named is treated the same.
Walk walk(const std::vector<std::string>& arguments, SettingsFiles& settings, bool as_if_found);

}  // namespace usher::inspect::files
