#include "inspect/queues/resolution.h"

#include "tests/inspect/stored_cluster.h"

namespace usher::tests::stored {
namespace {

std::string resolved(std::string_view name, const Objects& objects) {
  std::vector<cluster::Gap> gaps;
  const cluster::ViewPointer view = Cluster(objects).read_store(gaps, {}, {}).view();
  return inspect::queues::resolution_text({inspect::queues::resolve_in_kueue(name, "ml", *view)});
}

TEST_CASE("a name resolves as the rules resolve it") {
  using testing::says;
  CHECK(resolved("training", {queue("training", 8, "namespaceSelector: {}, cohortName: lab")}) ==
        "kueue:\n  1. the LocalQueue ml/training leads to the ClusterQueue training\n  2. that is in the cohort lab\n"
        "  3. it takes work from namespace ml\n  4. it has the flavor plain\n  placed: root.lab.training.training\n");
  CHECK_THAT(resolved("trainign", {queue("training", 8)}), says("refused: there is no LocalQueue \"trainign\""));
  CHECK_THAT(resolved("No name", {queue("training", 8)}), says("refused: "));
  CHECK_THAT(resolved("training", {queue("training", 8, "")}), says("takes no work from the namespace \"ml\""));
  CHECK_THAT(resolved("training", {queue("training", 8, "namespaceSelector: {}, stopPolicy: Hold")}),
             says("placed: root.training.training\n  warning: the ClusterQueue \"training\" behind"));
  CHECK_THAT(resolved("training", {queue("training", 0)}), says("warning: all the quota"));
  CHECK_THAT(resolved("", {queue("default", 8)}), says("placed: root.default.default"));
  CHECK_THAT(resolved("", {queue("training", 8)}), says("undetermined: there is none"));
  CHECK_THAT(resolved("training", {queue("training", 8),
                                   "{apiVersion: config.kueue.x-k8s.io/v1beta2, kind: "
                                   "Configuration, integrations: {frameworks: [ray.io/rayjob]}}"}),
             says("placed: root.training.training\n"));
}

}  // namespace
}  // namespace usher::tests::stored
