#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "base/value.h"
#include "workload/parameters.h"
#include "workload/status.h"

namespace usher {

struct Adapter;
struct Recipe;

// A number of pods, where the object tells it.
using Count = std::optional<std::int64_t>;

// Nothing if `field` is set to anything but a number of pods.
Count count_in(const Value& field, Count when_absent);

// Where a kind keeps pod templates. The paths are those of workload/path.h.
struct TemplateSite {
  enum class Shape {
    kPodTemplate,  // {metadata, spec}
    kFlat,         // labels, annotations and nodeSelector directly inside, over an optional `template`
    kOverlay,      // part of a pod template whose rest is in another object
    kWrapped,      // a whole object of some other kind
    kBuilt,        // parts that the controller puts together, as `recipe` says
  };
  struct Factor {
    std::string count_field;
    Count default_count;
  };

  std::string role;          // from the object to what describes one pod set
  std::string pod_template;  // from the role to its template; empty for the role itself
  std::string name;          // empty: the role's `name` or `groupName`, or its key
  std::string count_field;   // from the role to its number of pods; empty where the adapter works that out
  Count default_count;
  Shape shape = Shape::kPodTemplate;
  std::string min_count_field;  // to the least that `count_field` may say
  std::vector<Factor> times;    // what the count is multiplied by
  std::shared_ptr<const Recipe> recipe;
};

// Where Kueue reads a kind's queue label.
enum class QueueSite { kObject, kObjectOrTemplate, kJobTemplate, kTemplate, kNowhere };

// Who checks a kind's pod templates first.
enum class ValidatedWhen {
  kWithTheObject,  // the API server, before it stores the object
  kWithItsChild,   // the API server, as they are written, when the controller creates a Job or StatefulSet of them
  kWithThePod,     // the API server, after the operator and other webhooks have added to the pod
};

// What usher knows of a kind: one description, from workload/kinds.yaml or from a policy.
// Rules ask these traits and the adapter, never the kind's name.
struct Kind {
  std::string group;
  std::string name;
  std::string resource;
  std::vector<TemplateSite> sites;
  // Paths to whole objects that its controller creates. Each is judged as itself.
  std::vector<std::string> submits;
  // If one of its pods creates them: the paths from each to the name of that pod's service account.
  std::vector<std::string> submits_as;
  std::vector<ParameterSyntax> parameters;
  const Adapter* adapter = nullptr;  // null for a kind that its sites describe fully
  ValidatedWhen validation = ValidatedWhen::kWithThePod;
  // Its description does not say who validates the pods, so a required field may come from its operator.
  bool operator_may_complete_pods = false;
  Count longest_name;
  bool templates_mutable = false;
  // It only describes the pods of other objects, so it needs no queue of the policy.
  bool makes_no_pods = false;
  // Its pods start only through another object, which names the queue and may add to them.
  bool is_run_by_others = false;
  // Its pods are of no use until all of them run.
  bool pods_run_together = false;
  // The program whose pod keys the operator also reads on the object, or "*" if it copies all labels to the pods.
  std::string passes_on_keys_of;

  // The user names of its operator, as patterns.
  std::vector<std::string> controllers;
  // The kinds of its group that stand between it and its pods, and that usher does not judge.
  std::vector<std::string> makes;
  StatusSigns status;

  // How Kueue treats it.
  QueueSite queue_site = QueueSite::kObject;
  std::string kueue_integration;  // as Kueue's configuration names it; empty for GROUP/KIND in lower case
  bool pods_admitted_alone = false;
  bool checks_pod_set_groups = false;
  bool may_be_elastic = false;
  // Its description does not say how Kueue treats it.
  bool custom = false;

  bool is(std::string_view api_group, std::string_view kind) const { return name == kind && group == api_group; }
  bool is_built_into_kubernetes() const { return validation == ValidatedWhen::kWithTheObject; }
  bool is_pod() const { return is_built_into_kubernetes() && !sites.empty() && sites.front().role.empty(); }
  bool needs_queue() const { return !makes_no_pods && !is_run_by_others && !sites.empty(); }
  bool wraps_objects() const { return !sites.empty() && sites.front().shape == TemplateSite::Shape::kWrapped; }
};

std::span<const std::reference_wrapper<const Kind>> built_in_kinds();
// A policy's kinds come last, and replace the built-in kinds of the same name.
std::vector<const Kind*> all_kinds(std::span<const Kind> custom_kinds);
// Null for a kind that usher does not judge.
const Kind* find_kind(std::string_view api_version, std::string_view kind, std::span<const Kind> custom_kinds = {});
// The built-in kind that an unknown apiVersion and kind can only be a typo for, or null.
const Kind* find_meant_kind(std::string_view api_version, std::string_view kind);

// Whether an owner of this kind has been judged, itself or as the object that it was made for.
bool is_judged_or_made_by_a_kind(std::string_view api_version, std::string_view kind,
                                 std::span<const Kind> custom_kinds);
bool is_controller_of_a_kind(std::string_view user_name, std::span<const Kind> custom_kinds);

}  // namespace usher
