#include "policy/load.h"

#include <fmt/core.h>

#include "base/file.h"
#include "tests/support/catch.h"
#include "validators/rule.h"
#include "view/queue_tree.h"

namespace usher::policy {
namespace {

using Names = std::vector<std::string>;

Policy loaded(std::string_view text) { return load(text, "p.yaml", validators::rule_ids()); }

TEST_CASE("the first release's policy loads with every key", "[policy]") {
  const Policy policy = loaded(read_file(USHER_SOURCE_DIR "/tests/data/policy/v1alpha1.yaml"));
  CHECK(policy.mode == Mode::kWarn);
  CHECK(policy.namespace_modes.at(0).pattern == "team-*");
  CHECK(policy.namespace_modes.at(0).mode == Mode::kAudit);
  CHECK(policy.exempt.users == Names{"system:serviceaccount:velero:*"});
  CHECK(policy.exempt.groups == Names{"break-glass"});
  CHECK(policy.exempt.namespaces == Names{"scratch"});
  CHECK(policy.severities.at("label/with-pin") == Severity::kError);
  CHECK(policy.severities.at("structure/misspelt") == Severity::kOff);
  CHECK(policy.severities.at("topology") == Severity::kWarning);
  CHECK(policy.waivable == Names{"structure", "label/with-pin"});
  CHECK(policy.controllers == Names{"system:serviceaccount:sweeps:operator"});
  CHECK(policy.nodes.all_on_demand);
  CHECK(policy.partition_keys.size() == 2);
  CHECK(policy.topology_levels.size() == 3);
  CHECK(policy.excluded_resource_prefixes == Names{"example.com/"});
  CHECK(policy.queues.key == "example.com/queue");
  CHECK(policy.queues.write_to == "yunikorn.apache.org/queue");
  CHECK(policy.queues.required);
  CHECK(policy.queues.yunikorn_takes_all_pods);

  const QueueTree& tree = *policy.queues.tree;
  CHECK(tree.override_specified);
  CHECK(tree.mappings.all().size() == 5);
  CHECK(tree.at("root.research.batch")->stopped_by != nullptr);
  CHECK(tree.at("root.users")->auto_create);
  CHECK(tree.at("root.lab")->default_label == "gpu");
  CHECK(tree.at("root.lab.cpu")->default_label.empty());
  CHECK(tree.at("root.lab.cpu")->guard == tree.at("root.lab"));
  CHECK(policy.kinds.at(0).custom);
  CHECK(policy.kinds.at(0).resource == "sweepruns");
  CHECK(policy.kinds.at(0).sites.at(0).count_field == "replicas");
}

TEST_CASE("a file with nothing in it is the default policy", "[policy]") {
  const std::string text = GENERATE("", "# nothing\n", "---\n", "{}", "---\n---\nqueues:\n", "queues: {tree: []}");
  const Policy policy = loaded(text);
  CHECK(policy.mode == Mode::kEnforce);
  CHECK(policy.queues.key == keys::kQueue);
  CHECK(policy.queues.tree == nullptr);
}

TEST_CASE("a policy loads however it was saved", "[policy]") {
  const std::string text =
      GENERATE("\xEF\xBB\xBFmode: warn\r\nrules:\r\n  label: off\r\n", "---\nmode: warn\nrules: {label: false}\n---\n",
               R"({"mode": "warn", "rules": {"label": "off"}})", "<<: {mode: audit, rules: {label: off}}\nmode: warn");
  CHECK(loaded(text).mode == Mode::kWarn);
  CHECK(loaded(text).severities.at("label") == Severity::kOff);
}

TEST_CASE("a fault is refused with its place and cause", "[policy]") {
  const std::string tree =
      "queues:\n  tree: [{name: a, children: [{name: x}]}, {name: b, children: [{name: x}, {name: vision}]}]\n";
  const auto rule = [&](std::string_view text) { return fmt::format("{}  placement: [{}]", tree, text); };
  const std::vector<std::pair<std::string, std::string>> rows{
      {"queus: {}", R"(p.yaml:1:1: unknown key "queus"; did you mean "queues"?)"},
      {"nodes:\n  count: 1", R"(p.yaml:2:3: unknown key "count" in "nodes"; write one of: onDemand)"},
      {"mode: warn\nmode: audit", R"(p.yaml:2:1: duplicate key "mode"; it is on line 1 too)"},
      {"mode: strict", R"(p.yaml:1:7: "mode" cannot be "strict"; write one of: enforce, warn, audit)"},
      {"controllers: bob", R"(p.yaml:1:14: "controllers" takes a list here, not "bob"; write ["bob"])"},
      {"controllers: [12]", R"(p.yaml:1:15: "controllers" takes a string, and 12 is none without quotes)"},
      {"nodes: {onDemand: \"true\"}", "p.yaml:1:19: \"onDemand\" takes true or false"},
      {"- a", "p.yaml:1:1: the file takes a map here, not a list"},
      {"kind: Job\nspec: {}", R"(p.yaml:1:7: "kind" cannot be "Job"; write Policy)"},
      {"mode: \"warn\nrules: {}", "invalid YAML"},
      {"mode: warn\n\xFF", "p.yaml:2:1: invalid leading UTF-8"},
      {"mode: warn\n---\nmode: audit", "p.yaml:3:1: a second document"},
      {"mode: &a [*a]", "p.yaml:1:11: no anchor"},
      {"rules: {label/with-pn: off}",
       R"(p.yaml:1:9: no rule or family is named "label/with-pn"; did you mean "label/with-pin"?)"},
      {"queues: {tree: [{name: a}, {name: a}]}", R"(p.yaml:1:35: root has two queues named "a")"},
      {"queues: {tree: [{name: root}]}", "leave root itself out"},
      {"queues: {tree: [{name: a, defaultLabel: gpu}]}", "nodeLabels.partitionKeys"},
      {"nodeLabels: {partitionKeys: [k]}\nqueues: {tree: [{name: a, accessibleLabels: [], defaultLabel: gpu}]}",
       "p.yaml:2:63: the default label \"gpu\" is not among"},
      {"queues: {placement: ['u:a:b']}", "needs queues"},
      {rule("'u:a:b.vison'"), R"(p.yaml:3:15: the tree has no queue "b.vison"; did you mean root.b.vision?)"},
      {rule("'u:a:x'"), "several queues are named"},
      {rule("'u:a:b'"), "root.b is not a leaf"},
      {rule("'u:a:c.%user'"), "the tree has no queue \"root.c\""},
      {rule("'u:a:a.x.%user'"), "root.a.x has no children"},
      {rule("'u:a:a.%usr'"), R"(unknown variable "%usr"; did you mean "%user"?)"},
      {"kinds: [{group: batch, kind: Job, podSets: [{template: spec}]}]", "built in"},
      {"kinds: [{group: a.io, kind: A, podSets: [{template: 'a[].t', count: n}]}]", "p.yaml:1:69: the count"},
  };
  for (const auto& [text, cause] : rows) {
    CAPTURE(text);
    CHECK_THROWS_WITH(loaded(text), testing::says(cause));
  }
}

TEST_CASE("aliases and nesting are limited", "[policy]") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  CHECK_THROWS_WITH(loaded(bomb), testing::says("what its aliases repeat"));
  CHECK_THROWS_WITH(loaded(std::string(100'000, '[')), testing::says("nested more than 100 deep"));
}

}  // namespace
}  // namespace usher::policy
