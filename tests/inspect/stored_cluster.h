#pragma once

#include <fmt/format.h>

#include <ctime>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "cluster/files.h"
#include "document/objects.h"
#include "inspect/live/api.h"
#include "inspect/stuck/why.h"
#include "tests/kube/scratch.h"
#include "tests/support/catch.h"

// Objects for `why` and `audit`, as YAML. All are in the namespace ml, and the uid of each is its name.
namespace usher::tests::stored {

using Objects = std::vector<std::string>;

inline constexpr std::time_t kNow = 1'800'000'000;

inline std::string ago(std::time_t seconds) {
  const std::time_t time = kNow - seconds;
  std::tm parts{};
  std::string text(20, ' ');
  text.resize(std::strftime(text.data(), text.size() + 1, "%FT%TZ", ::gmtime_r(&time, &parts)));
  return fmt::format("\"{}\"", text);
}

// Each text is the inside of a flow map.
struct Parts {
  std::string spec;
  std::string status;
  std::string owner;  // a Job, unless `owner_type` says otherwise
  std::string owner_type = "apiVersion: batch/v1, kind: Job";
  std::string labels;
  std::time_t age = 600;
  std::string namespace_name = "ml";
};

inline std::string object(std::string_view api_version, std::string_view kind, std::string_view name,
                          const Parts& parts) {
  const std::string owner = parts.owner.empty() ? ""
                                                : fmt::format("{{{0}, name: {1}, uid: {1}, controller: true}}",
                                                              parts.owner_type, parts.owner);
  return fmt::format(
      "{{apiVersion: {0}, kind: {1}, metadata: {{name: {2}, uid: {2}, namespace: {3}, creationTimestamp: {4}, "
      "labels: {{{5}}}, ownerReferences: [{6}]}}, spec: {{{7}}}, status: {{{8}}}}}",
      api_version, kind, name, parts.namespace_name, ago(parts.age), parts.labels, owner, parts.spec, parts.status);
}

inline std::string pod_spec(int cpu = 1, std::string_view more = {}) {
  return fmt::format(
      "restartPolicy: Never, containers: [{{name: main, image: 'task:1', resources: {{requests: {{cpu: {}}}}}}}], {}",
      cpu, more);
}

inline std::string job(std::string_view name, Parts parts = {}, const std::string& pods = pod_spec()) {
  parts.spec = fmt::format("template: {{spec: {{{}}}}}, {}", pods, parts.spec);
  return object("batch/v1", "Job", name, parts);
}

inline std::string queued_job(std::string_view name, std::string_view queue = "training", int cpu = 1) {
  return job(name, {.spec = "suspend: true", .labels = fmt::format("kueue.x-k8s.io/queue-name: {}", queue)},
             pod_spec(cpu));
}

// The pod OWNER-0.
inline std::string pod_of(const std::string& owner, std::string_view status, std::string_view spec = {},
                          std::time_t age = 600) {
  return object("v1", "Pod", owner + "-0",
                {.spec = pod_spec(1, spec), .status = std::string(status), .owner = owner, .age = age});
}

inline std::string running_pod_of(const std::string& owner) { return pod_of(owner, "phase: Running", "nodeName: a"); }

inline std::string condition(std::string_view type, std::string_view status, std::string_view reason = {},
                             std::string_view message = {}) {
  std::string quoted;
  append_json_string(quoted, message);
  return fmt::format("{{type: {}, status: '{}', reason: '{}', message: {}}}", type, status, reason, quoted);
}

inline std::string conditions(const std::vector<std::string>& all) {
  return fmt::format("conditions: [{}]", fmt::join(all, ", "));
}

inline std::string unschedulable(std::string_view message) {
  return conditions({condition("PodScheduled", "False", "Unschedulable", message)});
}

// The Kueue Workload job-OWNER.
inline std::string workload_of(const std::string& owner, std::string status, std::string_view spec = {}) {
  return object("kueue.x-k8s.io/v1beta2", "Workload", "job-" + owner,
                {.spec = fmt::format("queueName: training, {}", spec), .status = std::move(status), .owner = owner});
}

inline std::string event(std::string_view about, std::string_view type, std::string_view reason,
                         std::string_view message, std::time_t age = 60, std::string_view kind = "Pod") {
  std::string quoted;
  append_json_string(quoted, message);
  const bool is_of_node = kind == "NodeClaim";
  return fmt::format(
      "{{apiVersion: v1, kind: Event, metadata: {{name: e, namespace: {0}}}, involvedObject: {{kind: {1}, name: {2}, "
      "uid: {2}, namespace: '{3}'}}, type: {4}, reason: {5}, message: {6}, lastTimestamp: {7}}}",
      is_of_node ? "default" : "ml", kind, about, is_of_node ? "" : "ml", type, reason, quoted, ago(age));
}

inline std::string node(std::string_view name, int cpu) {
  return fmt::format(
      "{{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}}}}}, status: "
      "{{allocatable: {{cpu: {1}, pods: 110}}, conditions: [{{type: Ready, status: 'True'}}]}}}}",
      name, cpu);
}

// A LocalQueue and a ClusterQueue of one name, with their flavor.
inline std::string queue(std::string_view name, int cpu, std::string_view spec = "namespaceSelector: {}",
                         std::string_view status = {}) {
  return fmt::format(
      "{{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {{name: plain}}}}\n---\n"
      "{{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {{name: {0}, namespace: ml}}, "
      "spec: {{clusterQueue: {0}}}}}\n---\n"
      "{{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {{name: {0}, uid: {0}}}, status: {{{3}}}, "
      "spec: {{resourceGroups: [{{coveredResources: [cpu], flavors: [{{name: plain, resources: [{{name: cpu, "
      "nominalQuota: {1}}}]}}]}}], {2}}}}}",
      name, cpu, spec, status);
}

// Answers as an API server with these objects would.
class Cluster final : public inspect::live::Api {
 public:
  explicit Cluster(const Objects& objects)
      : text_(fmt::format("{{apiVersion: v1, kind: Namespace, metadata: {{name: ml}}}}\n---\n{}\n",
                          fmt::join(objects, "\n---\n"))) {
    document::for_each_object(text_, "objects",
                              [&](const Value& object) { objects_.emplace_back().copy(nullptr, {}, object); });
  }

  // "pods" forbids a resource everywhere, and "pods -A" only a list of all namespaces.
  std::set<std::string> forbidden;
  Policy policy;

  std::string default_namespace() const override { return "ml"; }

  cluster::Store read_store(std::vector<cluster::Gap>& /*gaps*/, const cluster::ReadScope& /*scope*/,
                            const CollectionVisitor& visit) override {
    const Scratch scratch;
    cluster::Store store = cluster::read_files(std::vector{scratch.write("cluster.yaml", text_)}, "ml");
    for (const Document& object : objects_) {
      const Collection* collection = cluster::collection_of(object.root());
      if (collection != nullptr && visit) visit(*collection, &object.root());
    }
    return store;
  }

  std::optional<cluster::Gap> list(const Kind& kind, const std::string& namespace_name,
                                   const std::function<void()>& begin, const Visitor& visit) override {
    if (forbidden.contains(kind.resource) || (namespace_name.empty() && forbidden.contains(kind.resource + " -A")))
      return cluster::Gap{kind.resource, "forbidden", kube::kForbidden};
    begin();
    for (const Document& document : objects_) {
      const Value& object = document.root();
      const std::string_view version = object["apiVersion"].text();
      const std::string_view group = version == "v1" ? "" : version.substr(0, version.find('/'));
      if (kind.is(group, object["kind"].text()) &&
          (namespace_name.empty() || object.at("metadata.namespace").text() == namespace_name)) {
        visit(object);
      }
    }
    return std::nullopt;
  }

  std::optional<Document> get(const Kind& kind, const std::string& namespace_name, const std::string& name) override {
    std::optional<Document> found;
    list(
        kind, namespace_name, [] {},
        [&](const Value& object) {
          if (object.at("metadata.name").text() == name) found.emplace().copy(nullptr, {}, object);
        });
    return found;
  }

  std::vector<std::string> short_names_of(const Kind& kind) override {
    return kind.resource == "pods" ? std::vector<std::string>{"po"} : std::vector<std::string>();
  }

  // `name` is KIND/NAME.
  inspect::stuck::Answer why(const std::string& name) {
    return inspect::stuck::ask_why(inspect::stuck::question_about(name, "", ""), *this, policy, kNow);
  }

 private:
  std::string text_;
  std::vector<Document> objects_;
};

}  // namespace usher::tests::stored
