#pragma once

#include <filesystem>
#include <string>

namespace usher::inspect::files {

struct Path {
  std::string path;
  bool named = true;       // false if it was found in a folder
  bool is_patch = false;   // a kustomization names it as one
  bool leads_out = false;  // it is a link to a file outside the folder in which it was found

  bool is_standard_input() const { return path == "-"; }
};

// Throws std::runtime_error with the path and the cause.
std::string read(const Path& path);

// Without ".", ".." or a last slash.
std::filesystem::path absolute_path(const std::filesystem::path& path);
// The same, with links followed as far as the path exists.
std::filesystem::path real_path(const std::filesystem::path& path);
bool is_there(const std::filesystem::path& path);
// Both are absolute. A folder is within itself.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace usher::inspect::files
