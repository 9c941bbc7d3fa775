#pragma once

#include <array>
#include <filesystem>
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
  std::vector<std::string> remote;                  // addresses that kustomize would fetch
};

std::optional<std::filesystem::path> kustomization_in(const std::filesystem::path& folder);
// Throws std::runtime_error with the file and the cause.
Kustomization read_kustomization(const std::filesystem::path& file);

// None for a kustomization that cannot be read: its faults are reported when it is checked itself.
std::set<std::filesystem::path> patches_named_by(const std::filesystem::path& file);
// The top of the Git repository that holds a file; else the working folder, if that holds it.
std::optional<std::filesystem::path> repository_of(const std::filesystem::path& file);
// What any kustomization below a folder names as a patch. The search ends after 20,000 names.
std::set<std::filesystem::path> patches_named_below(const std::filesystem::path& folder);

}  // namespace usher::inspect::files
