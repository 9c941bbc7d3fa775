#include "policy/schedulers.h"
#include "tests/support/catch.h"
#include "tests/validators/placement_support.h"

namespace usher::validators::placing {

void check_rows(World& world, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    CAPTURE(row.manifest, row.who, row.namespace_name);
    CHECK(world.place(row.manifest, row.who, row.namespace_name) == row.result);
    if (!row.says.empty()) CHECK_THAT(world.said, testing::says(row.says));
  }
}

namespace {

World with_tree(std::string_view more = {}) {
  return World(fmt::format(R"(queues:
  tree:
    - name: research
      submit: {{users: [alice, "ci:*"], groups: [ml], namespaces: [lab]}}
      children: [{{name: vision}}, {{name: batch}}, {{name: embargo, submit: {{namespaces: [vault]}}}}, {{name: shared}}]
    - {{name: prod, children: [{{name: serving}}, {{name: batch}}]}}
    - {{name: legacy, state: stopped, children: [{{name: reports, state: running}}]}}
    - {{name: users, autoCreate: true}}
    - {{name: shared}}
    - {{name: wild, unchecked: true, autoCreate: true}}
  {})",
                           more));
}

std::string both(std::string_view label, std::string_view annotation) {
  return pod(fmt::format("labels: {{usher.internal/queue: {}}}, annotations: {{usher.internal/queue: {}}}", label,
                         annotation));
}

TEST_CASE("a named queue resolves in the policy's tree", "[placement]") {
  World world = with_tree();
  check_rows(world,
             {
                 {asking("root.prod.batch"), "bob", "placed root.prod.batch"},
                 {asking("serving"), "", "placed root.prod.serving"},
                 {asking("shared"), "bob", "placed root.shared"},
                 {asking("users.anyone"), "bob", "placed root.users.anyone"},
                 {asking("batch"), "alice", "ambiguous", "write one of: root.research.batch, root.prod.batch"},
                 {asking("batch"), "bob", "ambiguous", "write `usher.internal/queue: root.prod.batch`"},
                 {asking("root.serving"), "bob", "unknown", "`usher.internal/queue: root.prod.serving`"},
                 {asking("prd.batch"), "bob", "unknown", "queue: root.prod.batch`"},
                 {asking("user.bob"), "bob", "unknown", "queue: root.users.bob`"},
                 {asking("ROOT.PROD.SERVING"), "bob", "unknown", "queue: root.prod.serving`"},
                 {asking("prod.nothing"), "bob", "unknown", "write one of: root.prod.serving, root.prod.batch"},
                 {asking("users.a.b"), "bob", "unknown", "only one level down"},
                 {asking("wild.a.b"), "bob", "undetermined"},
                 {asking("users"), "bob", "not-a-leaf", "root.users.<name>"},
                 {asking("root"), "bob", "not-a-leaf", "root.shared"},
                 {asking("reports"), "bob", "stopped root.legacy.reports", "everything under root.legacy"},
                 {asking("prod/serving"), "bob", "malformed", "queue: root.prod.serving`"},
                 {asking("vision"), "bob sales", "forbidden root.research.vision", "for access to root.research"},
                 {asking("vision"), "ci:nightly", "placed root.research.vision"},
                 {asking("vision"), "", "undetermined root.research.vision"},
                 {asking("vision"), "", "placed root.research.vision", "", "lab"},
                 {asking("embargo"), "", "forbidden root.research.embargo"},
                 {asking(""), "bob", ""},
                 {both("vision", "research.vision"), "alice", "placed root.research.vision"},
                 {both("shared", "research.shared"), "alice", "conflict"},
                 {both("serving", "nonsense"), "alice", "conflict"},
                 {both("prod.batch", "batch"), "alice", "ambiguous"},
                 {both("''", "serving"), "alice", "placed root.prod.serving"},
                 {both("7", "serving"), "alice", "undetermined"},
                 {"{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {metadata: {labels: "
                  "{usher.internal/queue: vision}}}}}",
                  "bob", "forbidden root.research.vision", "spec.jobTemplate.metadata.labels"},
             });
}

TEST_CASE("without a tree only a path's form is judged", "[placement]") {
  World world;
  check_rows(world, {
                        {asking("a.b"), "", "undetermined"},
                        {asking("a..b"), "", "malformed", "queue: a.b`"},
                        {asking("${QUEUE}"), "", "malformed", "joined by dots"},
                        {asking("."), "", "malformed"},
                        {both("b", "root.a.b"), "", "undetermined"},
                        {both("a.b", "root.a.b"), "", "undetermined"},
                        {both("c.b", "root.a.b"), "", "conflict"},
                    });
}

TEST_CASE("the first placement rule that matches decides", "[placement]") {
  constexpr std::string_view kRules = R"(placement:
    - {namespace: "web-*", queue: "users.%namespace"}
    - {user: carol, group: ops, queue: serving}
    - "g:guests:users.%primary_group"
    - "u:system:serviceaccount:a:b:shared"
    - {group: visitors, unchecked: true}
    - "g:ops:prod.%user"
    - "g:staff:users.%user")";
  World world = with_tree(kRules);
  check_rows(world, {
                        {asking(""), "", "placed root.users.web-1", "", "web-1"},
                        {asking(""), "", "undetermined"},
                        {asking(""), "carol staff ops", "placed root.prod.serving"},
                        {asking(""), "carol staff", "placed root.users.carol"},
                        {asking(""), "j.müller@x staff", "placed root.users.j_dot_m_ller_x"},
                        {asking(""), "dan system:authenticated acme guests", "placed root.users.acme"},
                        {asking(""), "system:serviceaccount:a:b", "placed root.shared"},
                        {asking(""), "eve staff visitors", "undetermined"},
                        {asking(""), "vision staff ops", "unknown", "placement rule \"group ops -> root.prod.%user\""},
                        {asking(""), "nobody", ""},
                        {asking("shared"), "carol ops", "placed root.shared"},
                    });
  World strict = with_tree(fmt::format("overrideSpecified: true\n  {}", kRules));
  check_rows(strict, {
                         {asking("nonsense"), "carol staff", "placed root.users.carol"},
                         {asking("shared"), "nobody", "placed root.shared"},
                         {asking("nonsense"), "", "undetermined"},
                     });
}

TEST_CASE("the key that is written to is no way round the access lists", "[placement]") {
  World world = with_tree("writeTo: yunikorn.apache.org/queue");
  const std::string serving = "labels: {usher.internal/queue: serving}";
  const auto label = [](std::string_view queue) {
    return fmt::format("labels: {{yunikorn.apache.org/queue: {}}}", queue);
  };
  check_rows(world, {
                        {job(serving, label("root.PROD.serving")), "bob", "placed root.prod.serving, undetermined"},
                        {job(serving, label("root.research.vision")), "bob", "conflict", "queue: root.prod.serving`"},
                        {job(serving, "annotations: {yunikorn.apache.org/queue: root.shared}"), "bob", "conflict"},
                        {job(serving, label("serving")), "bob", "conflict", "as \"root.serving\""},
                        {job("", label("root.research.vision")), "bob", "forbidden root.research.vision"},
                        {job("", "labels: {queue: root.research.vision}", "schedulerName: yunikorn"), "bob",
                         "forbidden root.research.vision"},
                        {job("", "labels: {queue: emails}"), "bob", ""},
                        {job(serving, "labels: {queue: emails}", "schedulerName: yunikorn"), "bob",
                         "placed root.prod.serving"},
                    });
  world.cluster.yunikorn = policy::read_yunikorn("partitions: [{queues: [{name: shared, submitacl: '*'}]}]", "y");
  check_rows(world,
             {
                 {job("labels: {usher.internal/queue: shared}", ""), "bob", "placed root.shared, placed root.shared"},
                 {job(serving, ""), "bob", "placed root.prod.serving, unknown",
                  "metadata.labels[usher.internal/queue]: YuniKorn"},
                 {job(serving, "", "schedulerName: other"), "bob", "placed root.prod.serving"},
             });
}

TEST_CASE("the path recorded at creation stands on an update", "[placement]") {
  World world = with_tree("writeTo: example.com/queue\n  placement: ['u:%user:users.%user']");
  world.recorded = "root.research.vision";
  const std::string other = "labels: {example.com/queue: root.prod.batch}";
  check_rows(world, {
                        {asking("vision"), "bob", "placed root.research.vision"},
                        // No rule gives that path, so the user must have written it.
                        {asking(""), "bob", "placed root.users.bob"},
                        {"{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {metadata: {labels: "
                         "{usher.internal/queue: embargo}}}}}",
                         "bob", "forbidden root.research.embargo"},
                    });
  world.recorded = "root.users.ann";
  check_rows(world, {{asking(""), "bob", "placed root.users.ann"}, {job("", other), "bob", "conflict"}});
  world.recorded = "root.removed";
  check_rows(world, {{asking("removed"), "bob", "undetermined"}});
}

TEST_CASE("a scheduler's own key is read where that scheduler reads it", "[placement]") {
  World kueue = with_tree("key: kueue.x-k8s.io/queue-name");
  const std::string vision = "labels: {kueue.x-k8s.io/queue-name: vision}";
  check_rows(kueue, {
                        {job(vision, ""), "alice", "placed root.research.vision"},
                        {job("annotations: {kueue.x-k8s.io/queue-name: vision}", ""), "bob", ""},
                        {"{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {" + vision + "}}}}",
                         "bob", "forbidden root.research.vision"},
                    });
  World yunikorn = with_tree("key: yunikorn.apache.org/queue");
  check_rows(yunikorn, {
                           {job("", "labels: {yunikorn.apache.org/queue: root.research.vision}"), "bob",
                            "forbidden root.research.vision"},
                           {R"({apiVersion: kubeflow.org/v1, kind: TFJob, spec: {tfReplicaSpecs: {
           A: {template: {metadata: {labels: {yunikorn.apache.org/queue: root.shared}}}},
           B: {template: {metadata: {labels: {yunikorn.apache.org/queue: root.research.vision}}}}}}})",
                            "bob", "placed root.shared, forbidden root.research.vision"},
                       });
  World treeless("queues: {key: yunikorn.apache.org/queue}");
  CHECK(treeless.place(pod("annotations: {yunikorn.apache.org/queue: 'root.a@b'}")) == "undetermined, undetermined");
}

TEST_CASE("hints stay short and right in a large tree", "[placement]") {
  std::string text = "queues:\n  tree:\n";
  for (int i = 0; i < 3000; ++i) text += fmt::format("  - {{name: team{}x{}, children: [{{name: batch}}]}}\n", i, i);
  World world(text);
  for (const auto* name : {"batch", "root", "nothing", "bach"}) {
    world.place(asking(name));
    CHECK_THAT(world.said, testing::says("lists more"));
    CHECK(world.said.size() < 500);
  }
  check_rows(world, {{asking("team2500x250O.batch"), "", "unknown", "root.team2500x2500.batch"},
                     {asking("eam2500x2500.batch"), "", "unknown", "root.team2500x2500.batch"}});
}

}  // namespace
}  // namespace usher::validators::placing
