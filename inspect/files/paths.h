#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace usher::inspect::files {

struct Path {
  std::string path;
  bool named = true;  // false if it was found in a folder

  bool is_patch = false;  // a kustomization names it as one

  bool is_standard_input() const { return path == "-"; }
};

// Both throw std::runtime_error with the path and the cause.
std::string read(const Path& path);
// Replaces the file that `path` leads to in one step, and keeps its mode, group and owner. It refuses a read-only file.
void replace(const std::string& path, std::string_view bytes);

}  // namespace usher::inspect::files
