#include "scheduling/new_nodes.h"

#include <random>

#include "scheduling/crowding.h"
#include "scheduling/daemon_room.h"
#include "tests/scheduling/plain_cluster.h"
#include "tests/support/catch.h"

namespace usher::testing {

TEST_CASE("a template with one value for each label takes the pods that such a node takes") {
  using namespace scheduling;
  std::mt19937 random(1);
  const auto below = [&](std::size_t count) { return random() % count; };
  const auto number = [&] { return std::to_string(below(3)); };
  const std::array<std::string, 3> keys{"a", "b", "c"};
  int fitting = 0;
  for (int trial = 0; trial < 400; ++trial) {
    PlainCluster with_nodes;
    PlainCluster without;
    without.add_nodes(1, {}, amounts({{"cpu", 1}}), {{"system", "", "NoSchedule"}});
    NodePools pools;
    for (int pool = 0; pool < 3; ++pool) {
      Labels labels;
      for (const std::string& key : keys) {
        if (below(4) > 0) labels.emplace_back(key, number());
      }
      NodeTemplate& nodes = pools.templates.emplace_back();
      nodes.add_labels(labels);
      if (below(3) == 0) nodes.taints.push_back({"team", number(), "NoSchedule"});
      nodes.size = amounts({{"cpu", 4 << below(3)}});
      nodes.most_nodes = 1 + below(3);
      with_nodes.add_nodes(static_cast<int>(*nodes.most_nodes), labels, nodes.size, nodes.taints);
    }
    pools.index_keys();
    Supply from_pools = without.supply();
    from_pools.pools = &pools;

    std::array<Requirement, 3> wanted;
    for (Requirement& one : wanted) one = {keys.at(below(3)), static_cast<Operator>(below(6)), {number()}};
    const std::array tolerations{Toleration{"team", "Equal", number()}};
    Demand demand{{pods_of(static_cast<std::int64_t>(1 + below(6)), amounts({{"cpu", 1 + below(9)}}))}};
    demand.pod_sets[0].selector = {wanted.data()};
    demand.pod_sets[0].affinity = {{{&wanted[1]}}, {{&wanted[2]}}};
    demand.pod_sets[0].tolerations.in_template = tolerations;
    CAPTURE(trial);
    CHECK(fits(demand, from_pools) == fits(demand, with_nodes.supply()));
    fitting += fits(demand, from_pools) ? 1 : 0;
  }
  CHECK(fitting > 60);
  CHECK(fitting < 340);
}

TEST_CASE("pod sets share a pool's limit only if they can go nowhere else") {
  using namespace scheduling;
  PlainCluster cluster;
  cluster.add_nodes(1, {}, amounts({{"cpu", 1}}));
  NodePools pools;
  for (const char* name : {"a", "b"}) {
    pools.templates.push_back({.pool = name, .limits = amounts({{"gpu", 32}})});
    pools.templates.back().add_labels({{"pool", name}});
  }
  pools.index_keys();
  Supply supply = cluster.supply();
  supply.pools = &pools;
  const Requirement in_a{"pool", Operator::kIn, {"a"}};
  Demand demand{{pods_of(1, amounts({{"gpu", 8}})), pods_of(4, amounts({{"gpu", 8}}))}};
  demand.pod_sets[1].selector = {&in_a};
  CHECK(fits(demand, supply));
  demand.pod_sets[0].selector = {&in_a};
  const Crowding crowding = find_crowding({demand, supply}, demand.pod_sets[1]).value();
  CHECK(crowding.needed() == 5);
  CHECK(crowding.held == 4);
  CHECK(crowding.pool->pool == "a");
}

TEST_CASE("a new node's room leaves out the kubelet's share, and the daemons that may run there") {
  PlainCluster cluster;
  cluster.add_nodes(1, {}, amounts({{"cpu", 1}}));
  scheduling::Supply supply = cluster.supply();
  const auto daemon = [](const char* key, const char* value, int cpus) {
    return NodeDaemon{{{Requirement{key, Operator::kIn, {value}}}}, {}, amounts({{"cpu", cpus}})};
  };
  const std::array daemons{daemon("pool", "a", 1), daemon("pool", "b", 2), daemon("set-by-an-agent", "true", 4)};
  supply.daemons = daemons;
  NodeTemplate nodes{.size_is_capacity = true};
  nodes.add_labels({{"pool", "a"}});
  CHECK(largest_request(supply, nodes, "cpu", Quantity::units(100)) == Quantity::units(85));
  CHECK(largest_request(supply, nodes, "nvidia.com/gpu", Quantity::units(8)) == Quantity::units(8));
}

}  // namespace usher::testing
