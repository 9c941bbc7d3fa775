#include <random>

#include "inspect/checker.h"
#include "inspect/fit/fit.h"
#include "tests/inspect/stored_cluster.h"

namespace usher::tests::stored {
namespace {

// Clusters and workloads of about one size, so that any part of one may stop the other.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Objects cluster() {
    Objects objects{queue("a", pick({4, 16, 32}), queue_settings()),
                    queue("b", pick({0, 8, 16, 64}), queue_settings())};
    for (int at = pick({1, 2, 4}); at > 0; --at) {
      std::string text = node(fmt::format("node-{}", at), pick({4, 8, 16}));
      if (one_in(6)) text.insert(text.find("status:"), "spec: {taints: [{key: reserved, effect: NoSchedule}]}, ");
      objects.push_back(std::move(text));
    }
    if (one_in(3))
      objects.push_back(object("v1", "ResourceQuota", "cap", {fmt::format("hard: {{cpu: {}}}", pick({4, 8, 32}))}));
    if (one_in(5)) objects.push_back(object("v1", "LimitRange", "cap", {"limits: [{type: Container, min: {cpu: 2}}]"}));
    return objects;
  }

  // The workload "train", and its kind.
  std::pair<std::string, std::string> workload() {
    Parts parts;
    if (!one_in(4))
      parts.labels = fmt::format("kueue.x-k8s.io/queue-name: {}", pick({"a", "a", "a", "b", "b", "absent"}));
    if (one_in(2)) return {object("batch/v1", "Job", "train", with_spec(parts, job_spec())), "job"};
    const std::string first = job_spec();
    const std::string second = job_spec();
    return {object("jobset.x-k8s.io/v1alpha2", "JobSet", "train",
                   with_spec(parts, fmt::format("replicatedJobs: [{{name: one, template: {{spec: {{{}}}}}}}, "
                                                "{{name: two, template: {{spec: {{{}}}}}}}]",
                                                first, second))),
            "jobset"};
  }

 private:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return *(choices.begin() + (random_() % choices.size()));
  }
  bool one_in(unsigned chances) { return random_() % chances == 0; }

  static Parts with_spec(Parts parts, std::string spec) {
    parts.spec = std::move(spec);
    parts.age = 1;
    return parts;
  }

  std::string queue_settings() {
    if (one_in(12)) return "namespaceSelector: {matchLabels: {team: other}}";
    return fmt::format("namespaceSelector: {{}}, {}", one_in(12) ? "stopPolicy: Hold" : pick({"", "cohortName: lab"}));
  }

  std::string job_spec() {
    std::string more;
    if (one_in(4)) more += fmt::format("nodeSelector: {{kubernetes.io/hostname: node-{}}}, ", pick({1, 1, 2, 9}));
    if (one_in(3)) more += "tolerations: [{key: reserved, operator: Exists}]";
    const int pods = pick({1, 1, 2, 4});
    const char* mode = pick({"Indexed", "NonIndexed"});
    const int cpu = pick({1, 2, 2, 4, 12});
    return fmt::format("parallelism: {0}, completions: {0}, completionMode: {1}, template: {{spec: {{{2}}}}}", pods,
                       mode, pod_spec(cpu, more));
  }

  std::mt19937 random_;
};

std::string_view rule_of(const Finding* obstacle) { return obstacle == nullptr ? "none" : obstacle->rule; }

TEST_CASE("check, fit and why agree on whether a workload starts") {
  std::map<std::string, int> obstacles;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    Generator generator(seed);
    Objects objects = generator.cluster();
    const auto [manifest, kind] = generator.workload();
    const std::string cluster_text = fmt::format("{}\n", fmt::join(objects, "\n---\n"));
    INFO("seed " << seed << '\n' << cluster_text << manifest);

    const Scratch scratch;
    inspect::Settings settings;
    settings.inputs.cluster.files = {
        scratch.write("cluster.yaml", cluster_text + "---\n{apiVersion: v1, kind: Namespace, metadata: {name: ml}}")};
    const inspect::Checker checker(settings);
    const inspect::Checked checked = checker.check(manifest);
    Decision of_check;
    for (const manifest::PlacedFinding& placed : checked.found.findings) of_check.findings.push_back(placed.finding);
    const Finding* obstacle = first_obstacle(of_check);
    ++obstacles[std::string(rule_of(obstacle))];

    objects.push_back(manifest);
    Cluster cluster(objects);
    const inspect::stuck::Answer answer = cluster.why(kind + "/train");
    CHECK(answer.situation.needs_action() == (obstacle != nullptr));
    if (obstacle != nullptr) CHECK(answer.situation.main().finding.stage == obstacle->stage);

    const Value& object = answer.lineage.objects.back().object.root();
    const auto outlooks = inspect::fit::outlooks_of(object, {{checker.policy(), checker.cluster()}, "ml"});
    const auto current = std::ranges::find_if(outlooks, &inspect::fit::Outlook::is_current);
    if (current == outlooks.end()) {
      // `fit` leaves out a queue that the user cannot use.
      CHECK((obstacle != nullptr || answer.top->queue.empty()));
      continue;
    }
    CHECK(current->obstacle.has_value() == (obstacle != nullptr));
    if (obstacle == nullptr) CHECK(current->most_pods >= current->pods);
    if (obstacle != nullptr && kind == "job") CHECK(current->most_pods < current->pods);
  }
  // The generator has to reach both answers, and many causes.
  CHECK(obstacles["none"] >= 40);
  CHECK(obstacles.size() >= 8);
}

}  // namespace
}  // namespace usher::tests::stored
