#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "base/value.h"

namespace usher {

struct Adapter;

// A number of pods, where the object tells it.
using Count = std::optional<std::int64_t>;

// Nothing if `field` is set to anything but a number of pods.
Count count_in(const Value& field, Count when_absent);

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
  std::string count_field;   // from the role to its number of pods; empty where the adapter works that out
  Count default_count = 1;
  Shape shape = Shape::kPodTemplate;
};

// Where Kueue reads a kind's queue label.
enum class QueueSite { kObject, kObjectOrTemplate, kJobTemplate, kTemplate, kNowhere };

// Who checks a kind's pod templates first.
enum class ValidatedWhen {
  kWithTheObject,  // the API server, before it stores the object
  kWithItsChild,   // the API server, as they are written, when the controller creates a Job or StatefulSet of them
  kWithThePod,     // the API server, after the operator and other webhooks have added to the pod
};

// What usher knows of a kind. Rules ask these traits and the adapter, never the kind's name.
struct Kind {
  std::string group;
  std::string name;
  std::string resource;
  std::vector<TemplateSite> sites;
  const Adapter* adapter = nullptr;  // null for a kind that its sites describe fully
  ValidatedWhen validation = ValidatedWhen::kWithThePod;
  bool templates_mutable = false;
  // It only describes the pods of other objects, so it needs no queue of the policy.
  bool makes_no_pods = false;
  // Its pods are of no use until all of them run.
  bool pods_run_together = false;
  // The program whose pod keys the operator also reads on the object, or "*" if it copies all labels to the pods.
  std::string_view passes_on_keys_of;

  // How Kueue treats it.
  QueueSite queue_site = QueueSite::kObject;
  std::string_view kueue_integration;  // as Kueue's configuration names it; empty for GROUP/KIND in lower case
  bool pods_admitted_alone = false;
  bool checks_pod_set_groups = false;
  bool may_be_elastic = false;
  // Declared by a policy: usher cannot know how Kueue treats it.
  bool custom = false;

  bool is(std::string_view api_group, std::string_view kind) const { return name == kind && group == api_group; }
  bool is_built_into_kubernetes() const { return validation == ValidatedWhen::kWithTheObject; }
  bool is_pod() const { return is_built_into_kubernetes() && sites.front().role.empty(); }
  bool wraps_objects() const { return !sites.empty() && sites.front().shape == TemplateSite::Shape::kWrapped; }
};

std::span<const Kind> built_in_kinds();
// Null for a kind that usher does not judge.
const Kind* find_kind(std::string_view api_version, std::string_view kind, std::span<const Kind> custom_kinds = {});
// The built-in kind that an unknown apiVersion and kind can only be a typo for, or null.
const Kind* find_meant_kind(std::string_view api_version, std::string_view kind);

// A site from two paths that start at the object, such as spec.roles[].template and spec.roles[].replicas.
// The second may be empty. Throws std::invalid_argument with the cause.
TemplateSite custom_site(std::string_view template_path, std::string_view count_path);

}  // namespace usher
