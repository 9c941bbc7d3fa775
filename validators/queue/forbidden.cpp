#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_forbidden(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kForbidden, report);
  const KueueChain& chain = subject.kueue();
  if (chain.cluster_queue == nullptr) return;
  const auto& selector = chain.cluster_queue->namespace_selector;
  if (selector && selects_namespace(*selector, subject.workload.namespace_name, subject.cluster).value_or(true)) return;

  std::string remedy = "ask an administrator to give the ClusterQueue a namespaceSelector; without one it selects none";
  if (selector) {
    std::vector<std::string> demands;
    for (const Requirement& requirement : *selector) demands.push_back(describe(requirement));
    remedy = fmt::format("submit in a namespace with {}, or ask an administrator to let this one in",
                         list_of(views_of(demands)));
  }
  Finding& finding = report.error(
      queue_label_path(subject.workload),
      fmt::format("the ClusterQueue {} behind queue {} takes no work from the namespace {}",
                  quote(chain.local_queue->cluster_queue), quote(chain.name), quote(subject.workload.namespace_name)));
  finding.offender = chain.name;
  finding.rests_on = {subject.name_of<LocalQueue>(chain.name),
                      subject.name_of<ClusterQueue>(chain.local_queue->cluster_queue)};
  if (selector) finding.rests_on.push_back(subject.name_of<Namespace>(subject.workload.namespace_name));
  report.remedy(remedy).needs_administrator();
}

}  // namespace

extern constinit const Rule kForbiddenRule{
    .id = "queue/forbidden",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .guards_access = true,
    .depends_on_queue = true,
    .rules_out_queue = true,
    .summary = "The user, or the namespace, may not submit to this queue.",
    .explanation =
        "The policy's `submit` lists, YuniKorn's access lists and a ClusterQueue's `namespaceSelector` decide. "
        "What depends on the user is checked by `usher check` only with `--as`. The example is alice's.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: finance
+    usher.internal/queue: prod.batch
)"},
    .check = check_forbidden,
};

}  // namespace usher::validators
