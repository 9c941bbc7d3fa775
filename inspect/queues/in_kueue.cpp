#include <fmt/format.h>

#include "base/json.h"
#include "inspect/json.h"
#include "inspect/queues/resolution.h"
#include "validators/decide.h"
#include "validators/queue/kueue_chain.h"

namespace usher::inspect::queues {
namespace {

// It asks for nothing and tolerates everything, so that only its queue can stop it.
Document job_in_queue(std::string_view name) {
  Json job = Json::parse(R"({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "trial"}, "spec": {
      "template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "trial"}],
                            "tolerations": [{"operator": "Exists"}]}}}})");
  if (!name.empty()) job["metadata"]["labels"][std::string(keys::kKueueQueue)] = name;
  return parse_json(dumped(job));
}

std::vector<std::string> steps_of(const validators::KueueChain& chain, std::string_view namespace_name,
                                  std::optional<bool> takes_namespace) {
  std::vector<std::string> steps;
  if (chain.label == nullptr) steps.emplace_back("no queue is named, so Kueue looks for the LocalQueue \"default\"");
  if (chain.local_queue == nullptr) return steps;
  steps.push_back(fmt::format("the LocalQueue {}/{} leads to the ClusterQueue {}", namespace_name, chain.name,
                              chain.local_queue->cluster_queue));
  if (chain.cluster_queue == nullptr) return steps;
  if (!chain.cluster_queue->cohorts.empty())
    steps.push_back(fmt::format("that is in the cohort {}", fmt::join(chain.cluster_queue->cohorts, " > ")));
  if (!takes_namespace) {
    steps.push_back(
        fmt::format("whether it takes work from namespace {} depends on that namespace's labels", namespace_name));
  } else if (*takes_namespace) {
    steps.push_back(fmt::format("it takes work from namespace {}", namespace_name));
  }
  for (const validators::KueueFlavor& link : chain.flavors) {
    steps.push_back(fmt::format("it has the flavor {}", link.name));
    if (link.topology != nullptr)
      steps.back() += fmt::format(", with the levels {}", fmt::join(link.topology->levels, " > "));
  }
  return steps;
}

}  // namespace

Resolution resolve_in_kueue(std::string_view name, std::string_view namespace_name, const ClusterView& cluster) {
  const Document job = job_in_queue(name);
  const Kind& kind = *find_kind("batch/v1", "Job");
  // The question is about the queue, also where Kueue is set up for other kinds than Job.
  ClusterView view = cluster;
  if (decode(job.root(), kind, namespace_name, view).kueue.integration_is_off)
    view.tables.erase(&KueueSettings::kCollection);
  const Workload workload = decode(job.root(), kind, namespace_name, view);
  const validators::KueueChain chain = validators::follow_kueue_chain(workload, view, validators::Door::kFile);
  // The policy's queues are a source of their own.
  const Policy no_policy;
  const Decision decision = validators::decide(
      {.object = &job.root(), .namespace_name = namespace_name, .wants_advice = false}, {no_policy, view});

  Resolution resolution{.source = "kueue"};
  std::optional<bool> takes_namespace = false;
  if (const ClusterQueue* queue = chain.cluster_queue) {
    if (queue->namespace_selector)
      takes_namespace = selects_namespace(*queue->namespace_selector, namespace_name, view);
    resolution.path = validators::kueue_path(*queue, chain.local_queue->cluster_queue, chain.name);
    if (takes_namespace.has_value()) resolution.result = Resolution::Result::kPlaced;
  }
  resolution.steps = steps_of(chain, namespace_name, takes_namespace);
  if (!chain.is_named()) {
    resolution.message = chain.default_exists ? "Kueue does not manage this namespace"
                                              : "there is none, so Kueue leaves the workload alone";
    return resolution;
  }
  const auto finding = std::ranges::find(decision.findings, validators::queue_label_path(workload), &Finding::path);
  if (finding == decision.findings.end()) return resolution;
  if (finding->severity == Severity::kError) resolution.result = Resolution::Result::kRefused;
  resolution.message = finding->message;
  resolution.hint = finding->hint;
  return resolution;
}

}  // namespace usher::inspect::queues
