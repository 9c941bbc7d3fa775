#include "workload/children/children.h"

#include <algorithm>
#include <array>

namespace usher {
namespace {

constexpr std::string_view kSampleUid = "00000000-0000-4000-8000-000000000000";

// Kubernetes' own controllers of pods.
struct PodController {
  std::string_view workload_kind;
  std::string_view api_version;
  std::string_view owner_kind;
  std::string_view account;
  std::array<std::string_view, 3> labels;       // with values that usher does not know
  std::array<std::string_view, 3> spec_fields;  // that it sets or adds to
};

constexpr PodController kPodControllers[] = {
    {"Job", "batch/v1", "Job", "system:serviceaccount:kube-system:job-controller"},
    {"Deployment",
     "apps/v1",
     "ReplicaSet",
     "system:serviceaccount:kube-system:replicaset-controller",
     {"pod-template-hash"}},
    {"ReplicaSet", "apps/v1", "ReplicaSet", "system:serviceaccount:kube-system:replicaset-controller"},
    {"StatefulSet",
     "apps/v1",
     "StatefulSet",
     "system:serviceaccount:kube-system:statefulset-controller",
     {"controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"},
     {"hostname", "subdomain", "volumes"}},
    {"DaemonSet",
     "apps/v1",
     "DaemonSet",
     "system:serviceaccount:kube-system:daemon-set-controller",
     {"controller-revision-hash", "pod-template-generation"},
     {"affinity", "tolerations"}},
};

const PodController* controller_of(const Kind& kind, const PodSet& pods) {
  if (pods.job_spec->exists()) return &kPodControllers[0];
  const auto* found = std::ranges::find(kPodControllers, kind.name, &PodController::workload_kind);
  return kind.is_built_into_kubernetes() && found != std::end(kPodControllers) ? found : nullptr;
}

// Lets the entry of `map` gain anything, or come to exist.
void leave_open(Forecast& map, std::string_view name) {
  Forecast* entry = map.find(name);
  if (entry == nullptr) return map.may_gain(name);
  entry->may_gain();
  if (entry->type != Type::kObject) return;
  for (const Forecast& child : entry->children()) leave_open(*entry, child.key);
}

void add_server_metadata(Forecast& metadata, const Workload& workload) {
  metadata.set("namespace", workload.namespace_name);
  for (const std::string_view name : {"uid", "creationTimestamp", "generation", "managedFields"})
    metadata.set_unknown(name);
}

// A new object with the labels and annotations of a template.
Forecast& start_child(const Workload& workload, const Owner& owner, const Metadata& written, const Value& source,
                      std::pmr::memory_resource& memory) {
  Forecast& child = Forecast::make(memory);
  child.source = &source;
  Forecast& metadata = child.map("metadata");
  for (const StringMap* entries : {&written.labels, &written.annotations}) {
    if (entries->node->size() > 0)
      metadata.map(entries == &written.labels ? "labels" : "annotations").stand_for(*entries->node, schema::any_type());
  }
  // The operator takes these from beside the template. It is not known which of two values for a key it keeps.
  for (const Value& label : written.labels.underlay->members()) {
    Forecast& labels = metadata.map("labels");
    if (labels.find(label.key()) != nullptr) {
      labels.set_unknown(label.key(), label.text());
    } else {
      labels.set(label.key(), label.text()).source = &label;
    }
  }
  const std::string_view prefix = child.keep({workload.name.substr(0, 40), "-"});
  metadata.set_unknown("name", child.keep({prefix, "xxxxx"}));
  metadata.set_unknown("generateName", prefix);
  metadata.may_gain("finalizers");
  add_server_metadata(metadata, workload);
  if (owner.kind->is_built_into_kubernetes() && owner.object == workload.object) return child;
  // An operator adds keys of its own domain and of Kubernetes', and some pass on those of the workload.
  const std::string_view group = owner.kind->group;
  const std::string_view domain = group.substr(group.rfind('.', group.rfind('.') - 1) + 1);
  const std::string_view keys = owner.kind->passes_on_keys_of == "*" || owner.object != workload.object
                                    ? "*"
                                    : child.keep({"*", domain, "/* *k8s.io/* *kubernetes.io/* *controller-* job-name"});
  for (const std::string_view map : {"labels", "annotations"}) metadata.map(map).may_gain(keys);
  return child;
}

void add_owner(Forecast& child, const Workload& workload, std::string_view api_version, std::string_view kind,
               bool is_certain) {
  Forecast& reference = child.map("metadata").list("ownerReferences").append();
  if (!is_certain) reference.standing = Forecast::Standing::kUnknown;
  reference.set("apiVersion", api_version);
  reference.set("kind", kind);
  Forecast& name = reference.set("name", workload.name);
  if (kind != workload.kind->name || !workload.object->at("metadata.name").is_set())
    name.standing = Forecast::Standing::kUnknown;
  reference.set_unknown("uid", kSampleUid);
  reference.set("controller", "true", Type::kBoolean);
  reference.set_default("blockOwnerDeletion", "true", Type::kBoolean);
}

// The API server writes these into a Job's template.
void add_job_labels(Forecast& labels, const Workload& workload, const PodSet& pods) {
  if ((*pods.job_spec)["manualSelector"].is_true()) return;
  const bool knows_name = !has_child_job(workload, pods) && workload.object->at("metadata.name").is_set();
  for (const std::string_view key : {"batch.kubernetes.io/job-name", "job-name"}) {
    knows_name ? void(labels.set(key, workload.name)) : labels.set_unknown(key, "job");
  }
  for (const std::string_view key : {"batch.kubernetes.io/controller-uid", "controller-uid"})
    labels.set_unknown(key, kSampleUid);
}

void add_job_index(Forecast& pod) {
  for (const std::string_view map : {"labels", "annotations"}) {
    pod.map("metadata").map(map).set_unknown("batch.kubernetes.io/job-completion-index", "0");
  }
  pod.map("spec").set_unknown("hostname");
}

template <class Visit>
void for_each_forecast_container(Forecast& spec, Visit visit) {
  for (const std::string_view name : {"containers", "initContainers"}) {
    if (Forecast* containers = spec.find(name)) std::ranges::for_each(containers->children(), visit);
  }
}

void allow_for_operator(Forecast& spec, const PodSet& pods) {
  spec.may_gain("hostname subdomain");
  if (pods.job_spec->exists()) {
    if (!(*pods.spec)["restartPolicy"].is_set()) spec.set_unknown("restartPolicy", "Never");
    if (!pods.added_volumes.empty()) leave_open(spec, "volumes");
    return;
  }
  spec.set_unknown("restartPolicy", "Never");
  if (spec.find("serviceAccountName") == nullptr) {
    for (const std::string_view name : {"serviceAccountName", "serviceAccount"}) spec.set_unknown(name);
  }
  if (!(*pods.spec)["schedulerName"].is_set()) spec.set_unknown("schedulerName");
  spec.may_gain("priorityClassName");
  spec.list("volumes").may_gain();
  for_each_forecast_container(spec, [](Forecast& container) {
    container.list("volumeMounts").may_gain();
    for (const std::string_view name : {"env", "ports"}) leave_open(container, name);
    for (const std::string_view name : {"command", "args"}) {
      if (Forecast* words = container.find(name)) words->standing = Forecast::Standing::kUnknown;
    }
    container.may_gain("command args livenessProbe readinessProbe");
  });
}

// A CRD and its operator's webhook may give a default for any field, and may rewrite a quantity.
void allow_for_crd(Forecast& forecast) {
  constexpr std::string_view kFreeMaps[] = {"metadata", "nodeSelector"};
  if (contains(kFreeMaps, forecast.key)) return;
  const bool holds_quantities = forecast.key == "limits" || forecast.key == "requests";
  if (forecast.type == Type::kObject && !holds_quantities) forecast.may_gain();
  for (Forecast& child : forecast.children()) {
    if (holds_quantities && child.type != Type::kString) child.standing = Forecast::Standing::kUnknown;
    allow_for_crd(child);
  }
}

// Finishes a Job as the API server does.
void complete_job(Forecast& job, const Workload& workload, const PodSet& pods, const PodAdditions& additions) {
  Forecast& spec = job.map("spec");
  Forecast& labels = spec.map("template").map("metadata").map("labels");
  add_job_labels(labels, workload, pods);
  if (spec.find("selector") == nullptr) spec.set_unknown("selector");
  if (job.map("metadata").find("labels") == nullptr) job.map("metadata").set_copy("labels", labels);
  if (additions.is_queued) spec.set_unknown("suspend");
  job.set_unknown("status");
}

}  // namespace

Child pod_of(const Workload& workload, const PodSet& pods, const PodAdditions& additions,
             std::pmr::memory_resource& memory) {
  const Owner& owner = workload.owner_of(pods);
  const PodController* controller = controller_of(*owner.kind, pods);
  Child pod{.object = start_child(workload, owner, pods.metadata,
                                  pods.pod_template->exists() ? *pods.pod_template : *pods.role, memory),
            .creator = controller != nullptr ? controller->account : "",
            .is_by_operator = controller == nullptr,
            .is_outline = !pods.is_whole_template || pods.is_implied || pods.is_built() ||
                          owner.kind->is_run_by_others || owner.kind->operator_may_complete_pods};
  pod.object.set("apiVersion", "v1");
  pod.object.set("kind", "Pod");
  Forecast& spec = pod.object.map("spec");
  if (!pods.is_whole_template && !pods.is_built()) {
    outline(spec, pods);
  } else if (pods.spec->is_set()) {
    spec.stand_for(*pods.spec, schema::type_named("PodSpec"));
  }
  Forecast& metadata = pod.object.map("metadata");
  if (controller == nullptr) {
    add_owner(pod.object, workload, (*owner.object)["apiVersion"].text(), owner.kind->name, false);
  } else {
    add_owner(pod.object, workload, controller->api_version, controller->owner_kind, true);
    for (const std::string_view key : controller->labels) {
      if (!key.empty()) metadata.map("labels").set_unknown(key, "0");
    }
  }
  if (pods.job_spec->exists()) add_job_labels(metadata.map("labels"), workload, pods);
  if (pods.job_is_indexed) {
    add_job_index(pod.object);
    for_each_forecast_container(spec, [](Forecast& container) { container.list("env").may_gain(); });
  }
  if (!owner.kind->is_built_into_kubernetes()) allow_for_operator(spec, pods);
  if (pod.is_outline) {
    spec.may_gain();
    spec.list("containers").may_gain();
    return pod;
  }
  if (additions.is_queued) {
    for (const std::string_view map : {"labels", "annotations"}) metadata.map(map).may_gain("*kueue.x-k8s.io/*");
  }
  complete_pod(pod.object, additions);
  if (controller == nullptr) return pod;
  for (const std::string_view name : controller->spec_fields) {
    if (!name.empty()) leave_open(spec, name);
  }
  return pod;
}

bool has_child_job(const Workload& workload, const PodSet& pods) {
  return pods.job_spec->is_object() &&
         (pods.job_spec->parent() != workload.object || !workload.kind->is_built_into_kubernetes());
}

Child job_of(const Workload& workload, const PodSet& pods, const PodAdditions& additions,
             std::pmr::memory_resource& memory) {
  const Owner& owner = workload.owner_of(pods);
  const bool is_by_operator = !workload.kind->is_built_into_kubernetes();
  const Value& holder = *pods.job_spec->parent();
  const Metadata written{.labels = {.node = &holder.at("metadata.labels")},
                         .annotations = {.node = &holder.at("metadata.annotations")}};
  Child job{.object = start_child(workload, owner, written, holder, memory),
            .creator = is_by_operator ? "" : "system:serviceaccount:kube-system:cronjob-controller",
            .is_by_operator = is_by_operator};
  job.object.set("apiVersion", "batch/v1");
  job.object.set("kind", "Job");
  job.object.map("metadata").map("annotations").may_gain("batch.kubernetes.io/*");
  add_owner(job.object, workload, (*workload.object)["apiVersion"].text(), workload.kind->name,
            owner.object == workload.object);
  Forecast& spec = job.object.map("spec").stand_for(*pods.job_spec, schema::type_named("JobSpec"));
  if (is_by_operator) {
    if (pods.job_is_indexed) spec.set("completionMode", "Indexed");
    spec.set_unknown("suspend");
    Forecast& pod = spec.map("template");
    for (const std::string_view map : {"labels", "annotations"}) pod.map("metadata").map(map).may_gain("*k8s.io/*");
    allow_for_operator(pod.map("spec"), pods);
    // The operator's own object may have lent it these.
    if (owner.runs_on_a_schedule) job.object.map("metadata").map("labels").may_gain();
  }
  complete_job(job.object, workload, pods, additions);
  return job;
}

Child object_of(const Workload& workload, const PodAdditions& additions, std::pmr::memory_resource& memory) {
  const Value& written = *workload.object;
  const bool is_built_in = workload.kind->is_built_into_kubernetes();
  const schema::Type* type =
      is_built_in ? schema::type_of(written["apiVersion"].text(), written["kind"].text()) : nullptr;
  Child self{Forecast::make(memory).stand_for(written, type != nullptr ? *type : schema::any_type())};
  if (type == nullptr) allow_for_crd(self.object);
  Forecast& metadata = self.object.map("metadata");
  add_server_metadata(metadata, workload);
  if (metadata.find("name") == nullptr) metadata.set_unknown("name");
  // kubectl, Helm and usher add annotations and labels of their own.
  metadata.map("annotations").may_gain("*kubernetes.io/* *helm.sh/* usher.internal/*");
  if (Forecast* labels = metadata.find("labels")) labels->may_gain("app.kubernetes.io/managed-by");
  if (type == nullptr || workload.pod_sets.empty()) return self;
  const PodSet& pods = workload.pod_sets.front();
  if (workload.kind->is_pod()) complete_pod(self.object, additions);
  if (pods.job_spec->parent() == &written) complete_job(self.object, workload, pods, additions);
  return self;
}

}  // namespace usher
