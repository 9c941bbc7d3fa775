#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/value.h"

namespace usher::model {

// A number of pods, where the object tells it.
using Count = std::optional<std::int64_t>;

// Where a kind keeps pod templates. In `role`, "a[]" stands for each item of a list and "*" for each value of a map.
struct TemplateSite {
  enum class Shape {
    kPodTemplate,  // {metadata, spec}
    kFlat,         // labels, annotations and nodeSelector directly inside, over an optional `template`
    kOverlay,      // part of a pod template whose rest is in another object
    kWrapped,      // a whole object of some other kind
  };

  std::string role;          // from the object to what describes one pod set
  std::string pod_template;  // from the role to its template; empty for the role itself
  std::string name;          // empty: the role's `name` or `groupName`, or its key
  std::string count_field;   // from the role to its number of pods
  Count default_count = 1;
  Count (*count)(const Value& role) = nullptr;  // in place of the two above
  std::string job_metadata;                     // from the role to the metadata of the Jobs made from it
  Shape shape = Shape::kPodTemplate;
};

// Where Kueue reads a kind's queue label.
enum class QueueSite { kObject, kObjectOrTemplate, kJobTemplate, kTemplate, kNowhere };

struct Kind {
  std::string group;
  std::string name;
  std::string resource;
  std::vector<TemplateSite> sites;
  QueueSite queue_site = QueueSite::kObject;
  bool pods_admitted_alone = false;
  bool checks_pod_set_groups = false;
  bool templates_mutable = false;
  // Declared by a policy: usher cannot know how Kueue treats it.
  bool custom = false;

  bool is(std::string_view api_group, std::string_view kind) const { return name == kind && group == api_group; }
};

std::span<const Kind> built_in_kinds();
// Null for a kind that usher does not judge.
const Kind* find_kind(std::string_view api_version, std::string_view kind, std::span<const Kind> custom_kinds = {});
// "batch" for "batch/v1"; empty for "v1".
std::string_view group_of(std::string_view api_version);

// A site from two paths that start at the object, such as spec.roles[].template and spec.roles[].replicas.
// The second may be empty. Throws std::invalid_argument with the cause.
TemplateSite custom_site(std::string_view template_path, std::string_view count_path);

}  // namespace usher::model
