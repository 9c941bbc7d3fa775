#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usher {

// A part of an object that its controller copies into a pod. All paths are those of workload/path.h.
struct Layer {
  enum class Target {
    kSpec,
    kMetadata,
    kContainers,       // each map that `from` leads to is a container
    kInitContainers,   // the same
    kVolumes,          // each map is a volume
    kEachContainer,    // into each container that the layers before have added
    kSharedResources,  // replaces the resources of those containers, which divide its requests among them
  };
  // What happens where the pod has the field already. Merging joins maps by key, and lists such as `env` by name.
  enum class Merge { kNone, kUnder, kOver };

  std::vector<std::string> from;  // a map, or a string that holds one as YAML
  std::vector<std::string> only_if;
  Target target = Target::kSpec;
  Merge merge = Merge::kNone;
  std::string container_name;       // that the controller gives, whatever is written
  std::vector<std::string> fields;  // empty for all
  std::vector<std::string> except;
  std::vector<std::pair<std::string, std::string>> renamed;  // from a plain path in the map, to a field of the pod

  // Whether the map's entry `key` is copied under the same name.
  bool takes(std::string_view key) const;
};

// How a controller builds a pod that no one template describes.
struct Recipe {
  std::vector<Layer> layers;
  // The pod set exists only if one of these does.
  std::vector<std::string> only_if;
  // If one of these exists, an object that usher does not see supplies the rest of the pod.
  std::vector<std::string> partial_if;
  // What the controller, or the object that runs this one, may always add.
  struct {
    bool fields = false;
    bool tolerations = false;
    bool metadata = false;
  } unknown;
  std::vector<std::string> added_volumes;  // paths to their names
  // The names of the controller's own containers. A layer may change one without giving its image.
  std::vector<std::string> added_containers;
  bool drops_unmounted_volumes = false;
  // Where a user, or usher's patch, would write the pod's nodeSelector, and where its labels and annotations.
  // They need not exist. The first path counts whose filters match.
  std::vector<std::string> spec_at;
  std::vector<std::string> metadata_at;
};

}  // namespace usher
