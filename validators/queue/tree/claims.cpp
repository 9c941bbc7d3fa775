#include "validators/queue/tree/claims.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "model/json.h"
#include "model/keys.h"

namespace usher::validators::trees {
namespace {

using model::Value;

constexpr std::string_view kRayGroup = "ray.io";
constexpr std::string_view kSparkGroup = "sparkoperator.k8s.io";
constexpr std::string_view kVolcanoGroup = "batch.volcano.sh";
constexpr std::string_view kYuniKornPrefix = "yunikorn.apache.org/";

const Value& first_naming(std::initializer_list<const Value*> fields) {
  const auto* found = std::ranges::find_if(fields, [](const Value* field) { return names_queue(*field); });
  return found == fields.end() ? Value::absent() : **found;
}

// Empty for the default scheduler, which is what the API server fills in, and what other webhooks replace.
std::string_view scheduler_of(const Host& host, const model::PodSet& pods) {
  if (!host.scheduler.empty()) return host.scheduler;
  const std::string_view name =
      first_naming({&(*pods.pod_template)["schedulerName"], &(*pods.spec)["schedulerName"]}).string();
  if (name.empty() && host.group == kVolcanoGroup) return "volcano";
  return name == "default-scheduler" ? "" : name;
}

bool has_yunikorn_key(const Value* map) {
  return std::ranges::any_of(map->members(),
                             [](const Value& entry) { return entry.key().starts_with(kYuniKornPrefix); });
}

Host read_host(const Value& object) {
  Host host{&object, model::group_of(object["apiVersion"].string()), object["kind"].string()};
  const Value& metadata = object["metadata"];
  if (host.group == kVolcanoGroup) {
    host.volcano_queue = &object.at(host.kind == "CronJob" ? "spec.jobTemplate.spec.queue" : "spec.queue");
  } else if (host.group == kRayGroup) {
    const Value& labels = metadata["labels"];
    host.scheduler = labels["ray.io/scheduler-name"].string();
    host.has_yunikorn_key = has_yunikorn_key(&labels);
    host.yunikorn_queue = &labels[model::keys::kYuniKornQueue];
    host.volcano_queue = &labels[model::keys::kVolcanoQueueLabel];
  } else if (host.group == kSparkGroup) {
    host.scheduler = object.at("spec.batchScheduler").string();
    (host.scheduler == "volcano" ? host.volcano_queue : host.yunikorn_queue) =
        &object.at("spec.batchSchedulerOptions.queue");
  } else if (host.group == "kubeflow.org" || host.kind == "LeaderWorkerSet") {
    host.volcano_queue = &first_naming(
        {&object.at("spec.runPolicy.schedulingPolicy.queue"), &metadata["annotations"][model::keys::kVolcanoQueue]});
  }
  return host;
}

bool is_bound_already(const model::PodSet& pods) { return !(*pods.spec)["nodeName"].string().empty(); }

}  // namespace

bool names_queue(const Value& field) { return field.is_set() && !(field.is_string() && field.text().empty()); }

Host Hosts::of(const model::PodSet& pods) const {
  const Value* object = workload_.object;
  if (workload_.kind->sites.front().shape == model::TemplateSite::Shape::kWrapped) {
    // The last one found is the outermost: spec.components[].template.
    for (const Value* node = pods.pod_template; node != workload_.object; node = node->parent()) {
      if (node->key() == "template") object = node;
    }
  }
  if (last_.object != object) last_ = read_host(*object);
  return last_;
}

const Value& yunikorn_field(const Host& host, const model::PodSet& pods) {
  // KubeRay and the Spark operator hand their queue on in the old label, which loses to both of the others.
  return first_naming({&pods.metadata.labels[model::keys::kYuniKornQueue],
                       &pods.metadata.annotations[model::keys::kYuniKornQueue], host.yunikorn_queue,
                       &pods.metadata.labels["queue"]});
}

bool is_yunikorns(const model::Workload& workload, const Host& host, const model::PodSet& pods,
                  const model::Policy& policy, bool gets_key) {
  if (is_bound_already(pods)) return false;
  // Its webhook leaves kube-system alone.
  if (policy.queues.yunikorn_takes_all_pods && workload.namespace_name != "kube-system") return true;
  if (const std::string_view scheduler = scheduler_of(host, pods); !scheduler.empty()) return scheduler == "yunikorn";
  const model::Metadata& own = pods.metadata;
  const std::array maps{own.labels.node, own.annotations.node, own.labels.underlay, own.annotations.underlay};
  return gets_key || host.has_yunikorn_key || std::ranges::any_of(maps, has_yunikorn_key);
}

bool shares_application(const Host& host, const model::PodSet& pods) {
  constexpr std::string_view kAppId = "yunikorn.apache.org/app-id";
  const model::StringMap& labels = pods.metadata.labels;
  return host.group == kSparkGroup || labels.has(kAppId) || pods.metadata.annotations.has(kAppId) ||
         labels.has("applicationId") || labels.has("spark-app-selector");
}

std::optional<model::User> recorded_user(const model::PodSet& pods) {
  const std::string_view text = pods.metadata.annotations["yunikorn.apache.org/user.info"].string();
  if (text.empty()) return std::nullopt;
  model::User user{.name = "nobody"};
  model::Document info;
  if (model::try_parse_json(text, info).has_value()) return user;  // broken JSON means nobody, as it does to YuniKorn
  if (names_queue(info.root()["user"])) user.name = info.root()["user"].string();
  for (const Value& group : info.root()["groups"].items()) user.groups.emplace_back(group.string());
  return user;
}

bool records_submitter(const model::Workload& workload) {
  const std::string& group = workload.kind->group;
  return group.empty() || group == "batch" || group == "apps";
}

std::optional<VolcanoClaim> volcano_claim(const Host& host, const model::PodSet& pods) {
  if (host.group == kVolcanoGroup) return VolcanoClaim{host.volcano_queue, true};
  const std::string_view scheduler = scheduler_of(host, pods);
  const bool chosen = scheduler == "volcano";
  if (!chosen && !scheduler.empty()) return std::nullopt;

  // These operators make the PodGroup themselves, and set the scheduler's name.
  if (names_queue(*host.volcano_queue) || !host.scheduler.empty()) {
    return VolcanoClaim{.field = host.volcano_queue, .certain = chosen || host.group == kRayGroup};
  }
  if (!chosen) return std::nullopt;

  const model::StringMap& annotations = pods.metadata.annotations;
  if (is_bound_already(pods) || names_queue(annotations["scheduling.k8s.io/group-name"])) return std::nullopt;
  const Value& own = annotations[model::keys::kVolcanoQueue];
  if (!names_queue(own) && !pods.complete) return std::nullopt;
  return VolcanoClaim{&own};
}

}  // namespace usher::validators::trees
