#include "policy/schedulers.h"
#include "tests/support/catch.h"
#include "tests/validators/placement_support.h"

namespace usher::validators::placing {
namespace {

World with_yunikorn(std::string_view configuration, std::string_view policy_text = {}) {
  World world(policy_text);
  world.cluster.yunikorn = policy::read_yunikorn(configuration, "queues.yaml");
  return world;
}

World with_yunikorn_rules(std::string_view rules, std::string_view more = {}) {
  return with_yunikorn(fmt::format(R"(partitions:
  - name: default
    placementrules: [{}]
    queues: [{{name: root, submitacl: '*', queues: [{{name: a}}, {{name: b}}, {{name: dyn, parent: true}}]}}]
    {})",
                                   rules, more));
}

World yunikorn_sample(std::string_view policy_text = {}) {
  std::string text;
  document::for_each_object(sample("yunikorn-configs.yaml"), "sample",
                            [&](const Value& object) { text = object["data"]["queues.yaml"].string(); });
  return with_yunikorn(text, policy_text);
}

std::string labelled(std::string_view queue) {
  return pod(queue.empty() ? "" : fmt::format("labels: {{yunikorn.apache.org/queue: '{}'}}", queue),
             "schedulerName: yunikorn");
}

TEST_CASE("YuniKorn's rules place a pod as YuniKorn does", "[placement][yunikorn]") {
  World world = yunikorn_sample();
  check_rows(
      world,
      {
          {labelled("root.prod.serving"), "deployer", "placed root.prod.serving"},
          {labelled("root.PROD.Serving"), "kim sre", "placed root.prod.serving"},
          {labelled("sandbox"), "bob", "placed root.sandbox"},
          {labelled("serving"), "deployer", "unknown", "queue: root.prod.serving`"},
          {labelled("prod.serving"), "deployer", "unknown", "root.prod_dot_serving"},
          {labelled("root.prod"), "deployer", "not-a-leaf", "root.prod.serving, root.prod.batch"},
          {labelled("root.research.batch"), "guest", "placed root.research.batch"},
          {labelled("root.research.batch"), "ana scientists", "placed root.research.batch"},
          {labelled("root.prod.batch"), "olga platform", "placed root.prod.batch"},
          {labelled("root.prod.batch"), "guest", "forbidden root.prod.batch", "for access to root.prod"},
          {labelled("root.prod.batch"), "guest", "redirected? root.tenants.web", "", "web"},
          {labelled("root.research.vison"), "ana scientists", "redirected? root.users.ana", "root.research.vision"},
          {labelled("root..serving"), "deployer", "malformed", "", "web"},
          {labelled(""), "li.wei scientists", "placed root.users.li_dot_wei", "", "web"},
          {labelled(""), "bob", "placed root.tenants.shop", "", "shop"},
          {labelled(""), "bob", "missing", "root.sandbox"},
          {pod("labels: {yunikorn.apache.org/queue: root.sandbox}, annotations: {yunikorn.apache.org/queue: "
               "root.prod.batch}"),
           "deployer", "placed root.sandbox"},
          {pod("labels: {queue: root.sandbox}, annotations: {yunikorn.apache.org/queue: root.prod.batch}"), "deployer",
           "placed root.prod.batch"},
          {labelled("root.prod.batch"), "", "undetermined root.prod.batch"},
          {labelled("root.research.vison"), "", "unknown?"},
          {labelled(""), "", "undetermined"},
          {pod(R"(annotations: {yunikorn.apache.org/queue: root.prod.batch, yunikorn.apache.org/user.info: '{"user":"k","groups":["sre"]}'})"),
           "guest", "placed root.prod.batch"},
      });
}

TEST_CASE("only YuniKorn's pods are judged by its queues", "[placement][yunikorn]") {
  World world = yunikorn_sample();
  const auto spark = [](std::string_view spec) {
    return fmt::format(
        "{{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {{executor: {{}}, {}}}}}", spec);
  };
  const std::string ray =
      R"({apiVersion: ray.io/v1, kind: RayCluster, metadata: {labels: {yunikorn.apache.org/queue: root.prod.batch}},
      spec: {headGroupSpec: {template: {}}, workerGroupSpecs: [{template: {}}]}})";
  check_rows(world,
             {
                 {pod("labels: {queue: emails}"), "bob", ""},
                 {pod("labels: {yunikorn.apache.org/queue: x}", "schedulerName: other"), "bob", ""},
                 {pod("labels: {yunikorn.apache.org/queue: x}", "schedulerName: default-scheduler"), "bob", "unknown"},
                 {pod("", "schedulerName: yunikorn, nodeName: n1"), "bob", ""},
                 {pod("labels: {yunikorn.apache.org/app-id: a}"), "bob", "missing?"},
                 {ray, "deployer", "undetermined root.prod.batch, undetermined root.prod.batch"},
                 {ray, "guest", "forbidden? root.prod.batch", "metadata.labels[yunikorn.apache.org/queue]"},
                 {spark("driver: {}, batchScheduler: yunikorn, batchSchedulerOptions: {queue: sandbox}"), "bob",
                  "placed root.sandbox"},
                 {spark("driver: {labels: {queue: sandbox}}, batchScheduler: yunikorn"), "bob", "placed root.sandbox"},
             });
  World all = yunikorn_sample("queues: {yunikorn: {allPods: true}}");
  check_rows(all, {{pod(""), "bob", "missing"}, {pod(""), "bob", "", "", "kube-system"}});
  World none;
  check_rows(
      none, {{labelled("root..a"), "", "malformed"}, {labelled("root.a"), "", "undetermined"}, {labelled(""), "", ""}});
}

TEST_CASE("queues that YuniKorn may have created are never a reason to refuse", "[placement][yunikorn]") {
  World world = with_yunikorn_rules(
      "{name: provided}, {name: user, create: true, filter: {groups: [g]}, parent: {name: fixed, value: dyn}}");
  check_rows(world, {{labelled("root.dyn.ana"), "bob", "undetermined"},
                     {labelled("root.dyn.ana.deeper"), "bob", "unknown"},
                     {labelled("root.c"), "bob", "unknown"}});
  World creating = with_yunikorn_rules("{name: provided, create: true}");
  check_rows(creating, {{labelled("root.x.y.z"), "", "placed root.x.y.z"},
                        {labelled("root.a.y"), "", "unknown", "under the leaf root.a"},
                        {labelled(""), "", "undetermined"}});
  World built_in = with_yunikorn("");
  check_rows(built_in, {{labelled(""), "", "placed root.apps"},
                        {labelled("root.apps"), "", "placed root.apps"},
                        {labelled("root.a"), "", "redirected? root.apps", "no \"provided\" rule"}});
}

TEST_CASE("YuniKorn's filters and tags", "[placement][yunikorn]") {
  World world = with_yunikorn_rules(
      "{name: fixed, value: a, filter: {type: deny, users: ['^(dev|qa)-[a-z]+$']}}, {name: fixed, value: root.b}");
  check_rows(world, {{labelled(""), "bob", "placed root.a"}, {labelled(""), "qa-kim", "placed root.b"}});

  World tagged = with_yunikorn_rules(
      "{name: tag, value: namespace, create: true, parent: {name: tag, value: namespace.parentqueue}}");
  tagged.set_namespaces("metadata: {name: one, annotations: {yunikorn.apache.org/parentqueue: root.dyn}}");
  CHECK(tagged.place(labelled(""), "bob", "one") == "placed root.dyn.one");
  CHECK(tagged.place(labelled(""), "bob", "three") == "undetermined");
}

TEST_CASE("what usher cannot represent of YuniKorn is named and not guessed at", "[placement][yunikorn]") {
  const auto [rules, more, gap] = GENERATE(table<std::string, std::string, std::string>({

      {"{name: tag, value: team}", "", "the tag \"team\""},
      {"{name: lottery}", "", "the placement rule \"lottery\""},
      {"{name: user}", "usergroupresolver: {type: ldap}", "ldap"},
      {"{name: user}", "placementRules: []", "the key \"placementRules\""},
  }));
  World world = with_yunikorn_rules(rules, more);
  CHECK_THAT(world.cluster.yunikorn->gaps.at(0), testing::says(gap));
  CHECK(world.place(labelled(""), "bob") == "undetermined");
}

TEST_CASE("a file that YuniKorn would refuse is refused with its place", "[yunikorn]") {
  CHECK_THROWS_WITH(with_yunikorn("partitions: [{queues: [{name: a}, {name: A}]}]"),
                    testing::says("queues.yaml:1:42: root has two"));
  CHECK_THROWS_WITH(with_yunikorn("partitions: [{queues: [{name: a, submitacl: a b c}]}]"),
                    testing::says("more than one space"));
  CHECK_THROWS_WITH(with_yunikorn_rules("{name: fixed}"), testing::says("has no \"value\""));
}

}  // namespace
}  // namespace usher::validators::placing
