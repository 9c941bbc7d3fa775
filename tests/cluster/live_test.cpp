#include <algorithm>
#include <future>

#include "base/json.h"
#include "cluster/live/confirmer.h"
#include "cluster/live/live_source.h"
#include "tests/cluster/fake_cluster.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kNeverInATest{600'000};

struct Live {
  FakeCluster api;
  cluster::Timing timing{.watch = {milliseconds(5), milliseconds(20)},
                         .settle = kNeverInATest,
                         .stale = kNeverInATest,
                         .discovery = milliseconds(10),
                         .layout_quiet = milliseconds(1),
                         .nodes_quiet = milliseconds(1),
                         .confirm = kNeverInATest};
  std::unique_ptr<cluster::Source> source;

  void start() {
    source = cluster::watch_cluster(api.server().config(), {}, timing);
    REQUIRE(eventually([&] { return source->settled(); }));
  }

  cluster::ResourceStatus status(std::string_view resource) const {
    const std::vector<cluster::ResourceStatus> all = source->status();
    return *std::ranges::find(all, resource, &cluster::ResourceStatus::resource);
  }

  cluster::ViewPointer confirm(std::vector<ObjectName> missing) const {
    const auto answer = std::make_shared<std::promise<cluster::ViewPointer>>();
    source->confirm(std::move(missing), [answer](cluster::ViewPointer view) { answer->set_value(std::move(view)); });
    return answer->get_future().get();
  }

  bool has_flavor(const std::string& name) const {
    const cluster::ViewPointer view = source->view();
    return view->get<ResourceFlavor>() && view->get<ResourceFlavor>().find(name) != nullptr;
  }
};

constexpr const char* kNoSpec = R"("spec":{})";

std::string node_status(int heartbeat, std::string_view ready = "True") {
  return fmt::format(R"("status":{{"conditions":[{{"type":"Ready","status":"{}","lastHeartbeatTime":"{}"}}]}})", ready,
                     heartbeat);
}

std::string gpus_in_cohort(int count) {
  return fmt::format(R"("spec":{{"cohortName":"c","resourceGroups":[{{"flavors":[{{"name":"f","resources":)"
                     R"([{{"name":"gpu","nominalQuota":{}}}]}}]}}]}})",
                     count);
}

TEST_CASE_METHOD(Live, "a settled source has all that was listed, and follows changes", "[live]") {
  api.put("resourceflavors", "a", kNoSpec);
  api.put("nodes", "n", node_status(0));
  api.put("topologies", "t", R"("spec":{"levels":[{"nodeLabel":"rack"}]})");
  start();
  const cluster::ViewPointer first = source->view();
  CHECK(first->get<ResourceFlavor>().find("a") != nullptr);
  REQUIRE(first->nodes);
  CHECK(first->nodes->topologies.contains("t"));
  CHECK(std::ranges::all_of(source->status(), &cluster::ResourceStatus::synced));

  api.put("resourceflavors", "b", kNoSpec);
  api.erase("resourceflavors", "a");
  CHECK(eventually([&] { return has_flavor("b") && !has_flavor("a"); }));
  CHECK(source->view()->nodes == first->nodes);
  CHECK(api.server().count("kueue-system/configmaps?fieldSelector=metadata.name%3Dkueue-manager-config&watch=1") == 1);
}

TEST_CASE_METHOD(Live, "what is forbidden or not installed is unknown until that changes", "[live]") {
  const int code = GENERATE(403, 404);
  api.put("resourceflavors", "a", kNoSpec);
  api.answer_with("resourceflavors", code);
  start();
  CHECK_FALSE(source->view()->get<ResourceFlavor>());
  CHECK_FALSE(status("resourceflavors").synced);
  CHECK(status("resourceflavors").absent == (code == 404));
  CHECK(confirm({object_name<ResourceFlavor>("a")}) == nullptr);

  api.answer_with("resourceflavors", 200);
  CHECK(eventually([&] { return has_flavor("a") && status("resourceflavors").synced; }));
  api.answer_with("resourceflavors", code);
  CHECK(eventually([&] { return !source->view()->get<ResourceFlavor>(); }));
}

TEST_CASE_METHOD(Live, "nothing is asked of a group that is not installed, until it is", "[live]") {
  api.serve_group("node.k8s.io", "v1");
  api.put("resourceflavors", "a", kNoSpec);
  start();
  CHECK(status("runtimeclasses").synced);
  CHECK(status("resourceflavors").absent);
  CHECK(api.server().count("kueue.x-k8s.io") == 0);

  api.serve_group("kueue.x-k8s.io", "v1beta2");
  CHECK(eventually([&] { return has_flavor("a") && !status("resourceflavors").absent; }));
}

TEST_CASE_METHOD(Live, "a source tells when it is cut off from the API server", "[live]") {
  timing.stale = milliseconds(20);
  start();
  CHECK_FALSE(source->cut_off());
  api.answer_with("namespaces", 500);
  CHECK(eventually([&] { return source->cut_off(); }));
  api.answer_with("namespaces", 200);
  CHECK(eventually([&] { return !source->cut_off(); }));
}

TEST_CASE_METHOD(Live, "a broken watch is trusted for a while", "[live]") {
  api.put("resourceflavors", "a", kNoSpec);
  start();
  api.answer_with("resourceflavors", 500);
  REQUIRE(eventually([&] { return !status("resourceflavors").problem.empty(); }));
  CHECK(has_flavor("a"));
  CHECK(confirm({object_name<ResourceFlavor>("b")}) == nullptr);
}

TEST_CASE_METHOD(Live, "a watch that stays broken is unknown, and a new list drops what has gone", "[live]") {
  timing.stale = milliseconds(20);
  api.put("resourceflavors", "gone", kNoSpec);
  api.put("resourceflavors", "stays", kNoSpec);
  start();
  api.answer_with("resourceflavors", 500);
  REQUIRE(eventually([&] { return !source->view()->get<ResourceFlavor>() && !status("resourceflavors").synced; }));
  api.erase("resourceflavors", "gone", false);
  api.answer_with("resourceflavors", 200);
  REQUIRE(eventually([&] { return has_flavor("stays"); }));
  CHECK_FALSE(has_flavor("gone"));
}

TEST_CASE("a watch that is told to stay away for long counts as broken at once", "[live]") {
  const MockServer busy([](const Exchange& exchange) {
    exchange.asks("watch=1") ? exchange.respond(429, "", "Retry-After: 60\r\n")
                             : exchange.respond(200, R"({"items":[]})");
  });
  const auto source = cluster::watch_cluster(busy.config(), {});
  CHECK(eventually([&] { return source->status().front().problem == "the API server answered 429"; }));
}

TEST_CASE("a source settles even if the API server never answers", "[live]") {
  const MockServer silent([](const Exchange&) {});
  const auto source = cluster::watch_cluster(silent.config(), {}, {.settle = milliseconds(20)});
  CHECK(eventually([&] { return source->settled(); }));
  CHECK_FALSE(source->view()->get<LocalQueue>("ml"));
}

TEST_CASE("only a change that a rule can see is a change", "[live]") {
  cluster::Store store;
  const auto put = [&](const Collection& collection, const std::string& fields) {
    store.set_known(collection, true);
    return store.put(collection, parse_json(R"({"metadata":{"name":"a"},)" + fields + "}").root());
  };
  CHECK(put(cluster::NodeRecord::kCollection, node_status(1)));
  CHECK_FALSE(put(cluster::NodeRecord::kCollection, node_status(2)));
  CHECK(put(cluster::NodeRecord::kCollection, node_status(3, "Unknown")));
  CHECK(put(ClusterQueue::kCollection, gpus_in_cohort(1)));
  CHECK_FALSE(put(ClusterQueue::kCollection, gpus_in_cohort(1) + R"(,"status":{"pendingWorkloads":4})"));
  CHECK(put(ClusterQueue::kCollection, gpus_in_cohort(2)));
}

TEST_CASE_METHOD(Live, "a burst of node changes is one rebuild, and does not hold up a queue", "[live]") {
  timing.nodes_quiet = milliseconds(1000);
  api.put("nodes", "first", node_status(0));
  start();
  const std::uint64_t before = source->rebuilds();
  for (int i = 0; i < 50; ++i) api.put("nodes", std::to_string(i), node_status(0));
  api.put("resourceflavors", "a", kNoSpec);
  REQUIRE(eventually([&] { return has_flavor("a") && source->view()->nodes->node_count == 51; }));
  CHECK(source->rebuilds() == before + 2);
}

TEST_CASE_METHOD(Live, "a node index never disagrees with a Topology's levels", "[live]") {
  api.put("nodes", "n", node_status(0));
  api.put("topologies", "t", R"("spec":{"levels":[{"nodeLabel":"a"}]})");
  timing.layout_quiet = milliseconds(100);
  start();
  api.put("topologies", "t", R"("spec":{"levels":[{"nodeLabel":"a"},{"nodeLabel":"b"}]})");
  cluster::ViewPointer view;
  REQUIRE(eventually([&] {
    view = source->view();
    return view->nodes && view->get<Topology>().find("t")->levels.size() == 2;
  }));
  CHECK(view->nodes->topologies.at("t").levels.size() == 3);
}

TEST_CASE_METHOD(Live, "YuniKorn's queues are unknown while its file is broken", "[live]") {
  api.put("yunikorn-configs", "yunikorn-configs", R"("data":{})");
  start();
  CHECK(source->view()->yunikorn);
  api.put("yunikorn-configs", "yunikorn-configs", R"("data":{"queues.yaml":"["})");
  CHECK(eventually([&] { return !source->view()->yunikorn && !status("yunikorn-configs").synced; }));
}

TEST_CASE_METHOD(Live, "confirm finds a chain that no watch has reported, and remembers no 404", "[confirm]") {
  api.put("clusterqueues", "lender", gpus_in_cohort(4));
  api.put("nodes", "n", node_status(0));
  start();
  const auto nodes = source->view()->nodes;
  const ObjectName local = object_name<LocalQueue>("q", "ml");
  const cluster::ViewPointer without = confirm({local});
  REQUIRE(without);
  CHECK(without->get<LocalQueue>("ml").lacks("q"));

  api.put("localqueues", "q", R"("spec":{"clusterQueue":"new"})", false);
  api.put("clusterqueues", "new", gpus_in_cohort(1), false);
  REQUIRE(confirm({local}));
  const cluster::ViewPointer with = confirm({object_name<ClusterQueue>("new"), local});
  REQUIRE(with);
  CHECK(with->get<LocalQueue>("ml").find("q") != nullptr);
  CHECK(with->get<ClusterQueue>().find("new")->resource_groups[0].flavors[0].quotas[0].most == Quantity::units(5));
  CHECK(with->nodes == nodes);
  CHECK(api.server().count("/apis/kueue.x-k8s.io/v1beta2/namespaces/ml/localqueues/q") == 3);
}

TEST_CASE_METHOD(Live, "confirm sees a change and a deletion that the watch has missed", "[confirm]") {
  api.put("clusterqueues", "q", gpus_in_cohort(1));
  api.put("resourceflavors", "gone", kNoSpec);
  start();
  api.put("clusterqueues", "q", gpus_in_cohort(9), false);
  api.erase("resourceflavors", "gone", false);
  const cluster::ViewPointer fresh = confirm({object_name<ClusterQueue>("q"), object_name<ResourceFlavor>()});
  REQUIRE(fresh);
  CHECK(fresh->get<ClusterQueue>().find("q")->resource_groups[0].flavors[0].quotas[0].most == Quantity::units(9));
  CHECK(fresh->get<ResourceFlavor>().lacks("gone"));
  // The shared view waits for its watch, so an answer that came late cannot undo a newer event.
  CHECK(has_flavor("gone"));
}

TEST_CASE_METHOD(Live, "confirm gives no answer where it has none", "[confirm]") {
  timing.confirm = milliseconds(200);
  start();
  const ObjectName flavor = object_name<ResourceFlavor>("a");
  SECTION("one of several may not be read") {
    api.answer_with("topologies", 403);
    CHECK(confirm({flavor, object_name<Topology>("t")}) == nullptr);
  }
  SECTION("the API server hangs") {
    api.hang_on_objects();
    CHECK(confirm({flavor}) == nullptr);
  }
  SECTION("too many are asked for") {
    CHECK(confirm(std::vector(cluster::Confirmer::kMostObjects + 1, flavor)) == nullptr);
    CHECK(api.server().count("resourceflavors/") == 0);
  }
}

TEST_CASE_METHOD(Live, "confirm keeps to its rate, and asks for no name that cannot exist", "[confirm]") {
  start();
  CHECK(confirm({object_name<ResourceFlavor>("../../secrets")}));
  CHECK(api.server().count("secrets") == 0);

  const auto began = cluster::Clock::now();
  for (int i = 0; i < 250; ++i) confirm({object_name<ResourceFlavor>("a")});
  const double seconds = std::chrono::duration<double>(cluster::Clock::now() - began).count();
  const auto requests = static_cast<double>(api.server().count("resourceflavors/a"));
  CHECK(requests >= cluster::Confirmer::kBurst);
  CHECK(requests <= cluster::Confirmer::kBurst + 1 + (seconds * cluster::Confirmer::kRequestsPerSecond));
}

TEST_CASE_METHOD(Live, "a burst of questions shares its reads, and each gets a fresh answer", "[confirm]") {
  constexpr int kQuestions = 1000;
  const int different_names = GENERATE(1, 1000);
  start();
  api.put("localqueues", "q0", R"("spec":{"clusterQueue":"new"})", false);
  std::atomic<int> answers = 0;
  std::atomic<int> right_answers = 0;
  for (int i = 0; i < kQuestions; ++i) {
    const std::string name = fmt::format("q{}", i % different_names);
    source->confirm({object_name<LocalQueue>(name, "ml")}, [&, name](const cluster::ViewPointer& view) {
      if (view && view->get<LocalQueue>("ml").lacks(name) == (name != "q0")) ++right_answers;
      ++answers;
    });
  }
  REQUIRE(eventually([&] { return answers == kQuestions; }));
  CHECK(right_answers == kQuestions);
  CHECK(api.server().count("/ml/localqueues") < kQuestions / 2);
}

TEST_CASE_METHOD(Live, "each question is answered when the source closes", "[confirm]") {
  start();
  api.hang_on_objects();
  std::atomic<int> answers = 0;
  for (int i = 0; i < 300; ++i) source->confirm({object_name<Topology>("t")}, [&](const auto&) { ++answers; });
  source.reset();
  CHECK(answers == 300);
}

}  // namespace
}  // namespace usher::tests
