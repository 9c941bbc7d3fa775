#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnostic/finding.h"
#include "inspect/render/source_file.h"

namespace usher::inspect::render {

// Tells which file of a kustomization wrote a field of its output. It does not repeat kustomize's work: it looks, from
// the last step back to the first, for one that has the same value in the same place.
class KustomizeOrigins {
 public:
  KustomizeOrigins(const std::filesystem::path& kustomization, SourceFiles& files);

  std::optional<Origin> of(const Finding& finding, const Value& object) const;

 private:
  struct Step {
    enum class Role { kResource, kPatch, kKustomization };

    Role role = Role::kResource;
    const SourceDocument* document = nullptr;
    const Value* root = nullptr;
    const Value* target = &Value::absent();  // a patch's
    // What the kustomizations above it add to a resource's name.
    std::string prefix;
    std::string suffix;
  };
  struct Written {
    const Step* step = nullptr;
    const Value* node = nullptr;
  };

  void add_kustomization(const std::filesystem::path& file, const Step& above, std::vector<std::filesystem::path> open);
  void add_documents(const std::deque<SourceDocument>& documents, Step step);
  std::vector<const Step*> steps_for(const Value& object) const;
  static Written last_to_write(const FieldPath& path, const Value& object, const std::vector<const Step*>& steps);

  SourceFiles& files_;
  std::vector<Step> steps_;
};

}  // namespace usher::inspect::render
