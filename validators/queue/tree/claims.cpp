#include "validators/queue/tree/claims.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/keys.h"
#include "workload/adapters/adapter.h"

namespace usher::validators::trees {
namespace {

bool has_yunikorn_key(const Value* map) {
  return std::ranges::any_of(map->members(),
                             [](const Value& entry) { return entry.key().starts_with("yunikorn.apache.org/"); });
}

bool is_bound_already(const PodSet& pods) { return !(*pods.spec)["nodeName"].string().empty(); }

// Whether YuniKorn's webhook hands it the pods of a namespace. The namespace's own annotation beats the filters.
bool yunikorn_processes(std::string_view namespace_name, const ClusterView& cluster) {
  if (const Namespace* record = cluster.get<Namespace>().find(namespace_name)) {
    const std::string enabled = lower(label_value(record->annotations, keys::kYuniKornEnabled).value_or(""));
    if (enabled == "true" || enabled == "false") return enabled == "true";
  }
  if (!cluster.yunikorn_namespaces) return namespace_name != "kube-system";
  return cluster.yunikorn_namespaces(namespace_name) == Answer::kYes;
}

}  // namespace

bool names_queue(const Value& field) { return first_given({&field}).exists(); }

std::string_view scheduler_of(const Owner& owner, const PodSet& pods) {
  if (!owner.scheduler.empty()) return owner.scheduler;
  const std::string_view name =
      first_given({&(*pods.pod_template)["schedulerName"], &(*pods.spec)["schedulerName"]}).string();
  if (name.empty()) return owner.default_scheduler;
  return name == "default-scheduler" ? "" : name;
}

const Value& yunikorn_field(const Owner& owner, const PodSet& pods) {
  // KubeRay and the Spark operator hand their queue on in the old label, which loses to both of the others.
  return first_given({&pods.metadata.labels[keys::kYuniKornQueue], &pods.metadata.annotations[keys::kYuniKornQueue],
                      owner.yunikorn_queue, &pods.metadata.labels["queue"]});
}

bool is_yunikorns(const Workload& workload, const PodSet& pods, const Context& context, bool gets_key) {
  if (is_bound_already(pods) || pods.is_implied) return false;
  if (context.policy.queues.yunikorn_takes_all_pods && yunikorn_processes(workload.namespace_name, context.cluster))
    return true;
  const Owner& owner = workload.owner_of(pods);
  if (const std::string_view scheduler = scheduler_of(owner, pods); !scheduler.empty()) return scheduler == "yunikorn";
  const Metadata& own = pods.metadata;
  const std::array maps{own.labels.node, own.annotations.node, own.labels.underlay, own.annotations.underlay,
                        owner.passes_on_yunikorn_keys ? &owner.object->at("metadata.labels") : &Value::absent()};
  return (gets_key || std::ranges::any_of(maps, has_yunikorn_key)) &&
         yunikorn_processes(workload.namespace_name, context.cluster);
}

bool shares_application(const Owner& owner, const PodSet& pods) {
  constexpr std::string_view kAppId = "yunikorn.apache.org/app-id";
  const StringMap& labels = pods.metadata.labels;
  return owner.is_one_yunikorn_application || labels.has(kAppId) || pods.metadata.annotations.has(kAppId) ||
         labels.has("applicationId") || labels.has("spark-app-selector");
}

bool joins_application(const Workload& workload, const PodSet& pods) {
  const Owner& owner = workload.owner_of(pods);
  if (owner.is_one_yunikorn_application) return &pods != workload.pod_sets_of(owner).data();
  return pods.metadata.labels["spark-role"].string() == "executor" && shares_application(owner, pods);
}

std::optional<User> recorded_user(const PodSet& pods) {
  const std::string_view text = pods.metadata.annotations["yunikorn.apache.org/user.info"].string();
  if (text.empty()) return std::nullopt;
  User user{.name = "nobody"};
  Document info;
  if (try_parse_json(text, info).has_value()) return user;  // broken JSON means nobody, as it does to YuniKorn
  if (names_queue(info.root()["user"])) user.name = info.root()["user"].string();
  user.groups = strings_of(info.root()["groups"]);
  if (user.groups.empty()) user.groups.push_back(user.name);  // YuniKorn's default group
  return user;
}

std::optional<VolcanoClaim> volcano_claim(const Owner& owner, const PodSet& pods) {
  if (owner.volcano_spec != nullptr) return VolcanoClaim{owner.volcano_queue, true};
  const std::string_view scheduler = scheduler_of(owner, pods);
  const bool chosen = scheduler == "volcano";
  if (pods.is_implied || (!chosen && !scheduler.empty())) return std::nullopt;
  // These operators make the PodGroup themselves, and set the scheduler's name.
  if (names_queue(*owner.volcano_queue) || !owner.scheduler.empty()) {
    return VolcanoClaim{.field = owner.volcano_queue, .certain = chosen || owner.volcano_queue_is_certain};
  }
  if (!chosen) return std::nullopt;
  const StringMap& annotations = pods.metadata.annotations;
  if (is_bound_already(pods) || names_queue(annotations[keys::kVolcanoPodGroup])) return std::nullopt;
  const Value& own = annotations[keys::kVolcanoQueue];
  if (!names_queue(own) && pods.unknown.metadata) return std::nullopt;
  return VolcanoClaim{&own};
}

}  // namespace usher::validators::trees
