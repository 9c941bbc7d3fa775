#include <array>

#include "base/json.h"
#include "diagnostic/remedy_builder.h"
#include "inspect/fit/fit.h"
#include "validators/decide.h"
#include "validators/queue/other_queues.h"
#include "validators/queue/tree/claims.h"
#include "validators/rule.h"

namespace usher::inspect::fit {
namespace {

constexpr std::string_view kKaiQueue = "kai.scheduler/queue";

void add_leaves(std::string_view source, const Queue& queue, std::vector<UsableQueue>& queues) {
  const bool goes_by_path = source == "policy" || source == "yunikorn";
  if (queue.is_leaf && queue.parent != nullptr)
    queues.push_back({source, goes_by_path ? queue.path : queue.name, &queue});
  for (const Queue* child : queue.children) add_leaves(source, *child, queues);
}

// Each field in which the workload names a queue of this source, or else the usual place for one.
std::vector<FieldPath> queue_fields(std::string_view source, const Workload& workload, const Question& question) {
  std::vector<FieldPath> fields;
  const auto add = [&](const Value& field, FieldPath otherwise) {
    fields.push_back(field.exists() ? workload.path_of(field) : std::move(otherwise));
  };
  const Value& object = *workload.object;
  const std::string_view key = source == "policy" ? std::string_view(question.context.policy.queues.key) : kKaiQueue;
  const Metadata& own = workload.metadata;
  if (source == "policy") add(own.annotations[key], own.labels.path(object).child(key));
  for (const PodSet& pods : workload.pod_sets) {
    const Owner& owner = workload.owner_of(pods);
    const auto& [level, labels, annotations] = pods.metadata;
    if (source == "policy" || (source == "kai" && validators::trees::scheduler_of(owner, pods) == "kai-scheduler")) {
      if (annotations.has(key) || labels.has(key) || source == "kai")
        add(annotations[key], labels.path(object).child(key));
      if (source == "kai" && own.labels.has(key)) add(own.labels[key], {});
    } else if (source == "yunikorn" && validators::trees::is_yunikorns(workload, pods, question.context)) {
      add(validators::trees::yunikorn_field(owner, pods), labels.path(object).child(keys::kYuniKornQueue));
    } else if (const auto claim = validators::trees::volcano_claim(owner, pods); claim && source == "volcano") {
      add(*claim->field, owner.volcano_spec != nullptr ? workload.path_of(*owner.volcano_spec).child("queue")
                                                       : annotations.path(object).child(keys::kVolcanoQueue));
    }
  }
  return fields;
}

}  // namespace

Decision Question::decide(const Value& object) const {
  return validators::decide({.object = &object, .namespace_name = namespace_name, .user = user, .wants_advice = false},
                            context);
}

Workload Question::decode(const Value& object) const {
  const Kind& kind = *find_kind(object["apiVersion"].text(), object["kind"].text(), context.policy.kinds);
  return usher::decode(object, kind, namespace_name, context.cluster, context.policy.kinds);
}

Json trial_job(const UsableQueue& queue, const Question& question) {
  Json job = Json::parse(
      R"({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "trial"}, "spec": {"template": {"spec": {
      "restartPolicy": "Never", "containers": [{"name": "main", "image": "trial"}], "tolerations": [{"operator": "Exists"}]}}}})");
  if (queue.source != "kueue" && queue.source != "policy") {
    job["spec"]["template"]["spec"]["schedulerName"] = queue.source == "kai" ? "kai-scheduler" : queue.source;
  }
  const Document plain = parse_json(job.dump());
  const auto joined = with_edits(plain.root(), edits_to_join(queue, question.decode(plain.root()), question));
  return joined ? Json::parse(to_json(joined->document.root())) : job;
}

std::vector<FieldEdit> edits_to_join(const UsableQueue& queue, const Workload& workload, const Question& question) {
  if (queue.source == "kueue")
    return workload.kueue.is_managed ? validators::in_kueue_queue(workload, queue.name).edits
                                     : std::vector<FieldEdit>();
  std::vector<FieldEdit> edits;
  for (FieldPath& field : queue_fields(queue.source, workload, question)) {
    edits.push_back({FieldEdit::Action::kSet, std::move(field), json_string(queue.name)});
  }
  return edits;
}

std::string limits_not_read(const Question& question) {
  constexpr auto kLimits =
      std::to_array<std::string_view>({"localqueues", "clusterqueues", "cohorts", "resourceflavors", "topologies",
                                       "queues", "nodes", "resourcequotas", "limitranges"});
  std::vector<std::string_view> unread;
  for (const cluster::Gap& gap : question.unread) {
    const std::string_view resource = std::string_view(gap.resource).substr(0, gap.resource.find('.'));
    if (gap.matters() && contains(kLimits, resource) && !contains(gap.read_in, question.namespace_name))
      unread.push_back(resource);
  }
  return unread.empty() ? "" : "cannot read " + list_of(unread);
}

std::vector<UsableQueue> usable_queues(const Question& question) {
  const ClusterView& cluster = question.context.cluster;
  std::vector<UsableQueue> queues;
  for (const std::string_view name : cluster.get<LocalQueue>(question.namespace_name).names())
    queues.push_back({"kueue", std::string(name)});
  const std::array<std::pair<std::string_view, const QueueTree*>, 4> trees{
      {{"policy", question.context.policy.queues.tree.get()},
       {"yunikorn", cluster.yunikorn.get()},
       {"volcano", cluster.volcano.get()},
       {"kai", cluster.kai.get()}}};
  for (const auto& [source, tree] : trees) {
    if (tree != nullptr) add_leaves(source, tree->root(), queues);
  }
  std::erase_if(queues, [&](const UsableQueue& queue) {
    const Document job = parse_json(trial_job(queue, question).dump());
    const Decision decision = question.decide(job.root());
    // A queue on hold is still one to submit to.
    const auto rules_it_out = [&](const Finding& finding) {
      const validators::Rule& rule = question.context.rules.of(finding);
      return rule.rules_out_queue && finding.severity >= rule.severity;
    };
    return std::ranges::any_of(decision.findings, rules_it_out) ||
           std::ranges::any_of(decision.later_findings, rules_it_out);
  });
  return queues;
}

std::int64_t largest_passing(std::int64_t most, const std::function<bool(std::int64_t)>& passes) {
  if (most < 1 || passes(most)) return std::max<std::int64_t>(most, 0);
  std::int64_t low = 0;
  for (std::int64_t high = most; high - low > 1;) {
    const std::int64_t middle = low + ((high - low) / 2);
    (passes(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace usher::inspect::fit
