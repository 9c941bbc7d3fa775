#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/files/path_patterns.h"
#include "cli/files/paths.h"

namespace usher::cli::files {

struct Walk {
  std::vector<Path> paths;
  std::size_t chart_templates = 0;  // files that were skipped
  std::size_t excluded = 0;         // files and folders, by .gitignore or a pattern
};

// Each folder gives way to its .yaml, .yml and .json files, in order of name, without hidden folders, a chart's
// templates, and what .gitignore or `excluded` names. With `as_if_found`, a file that is named is treated the same.
Walk walk(const std::vector<std::string>& arguments, const PathPatterns& excluded, bool as_if_found);

}  // namespace usher::cli::files
