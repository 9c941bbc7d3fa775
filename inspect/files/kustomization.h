#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace usher::inspect::files {

inline constexpr std::array kKustomizationNames{"kustomization.yaml", "kustomization.yml", "Kustomization"};
// The lists of patches, in the order in which kustomize applies them.
inline constexpr std::array kPatchKeys{"patchesStrategicMerge", "patches", "patchesJson6902"};

// What a kustomization refers to. The paths are real ones, in the order in which kustomize applies them.
struct Kustomization {
  std::vector<std::filesystem::path> resources;     // files, and the folders of bases and components
  std::vector<std::filesystem::path> patches;       // those that its transformers name too
  std::vector<std::filesystem::path> transformers;  // the files that configure them, and generators
  std::vector<std::filesystem::path> components;    // those of the resources that change the others
  std::vector<std::string> remote;                  // addresses that kustomize would fetch
};

std::optional<std::filesystem::path> kustomization_in(const std::filesystem::path& folder);
// Throws std::runtime_error with the file and the cause.
Kustomization read_kustomization(const std::filesystem::path& file);

// The top of the Git repository that holds a file; else the working folder, if that holds it.
std::optional<std::filesystem::path> repository_of(const std::filesystem::path& file);

// What some kustomizations make of the files around them. Each path is a real one.
class Kustomizations {
 public:
  // One that cannot be read is left out: its faults are reported when it is checked itself.
  void add(const std::filesystem::path& file);
  // Each folder is searched once, and the search ends after 20,000 names.
  void add_below(const std::filesystem::path& folder);
  void mark_as_searched(const std::filesystem::path& folder) { searched_.insert(folder); }

  bool empty() const { return by_folder_.empty(); }
  // Also true of a file that is called a patch and is no resource, such as one for `kubectl patch`.
  bool is_patch(const std::filesystem::path& file) const;
  // The text of all that changes a resource: each kustomization above it, with its patches and components.
  std::string changes_to(const std::filesystem::path& resource) const;

 private:
  void add_changes(const std::filesystem::path& path, std::set<std::filesystem::path>& seen, std::string& text) const;

  std::map<std::filesystem::path, Kustomization> by_folder_;
  std::multimap<std::filesystem::path, std::filesystem::path> users_;  // the folders that take in each resource
  std::set<std::filesystem::path> patches_;
  std::set<std::filesystem::path> searched_;
};

}  // namespace usher::inspect::files
