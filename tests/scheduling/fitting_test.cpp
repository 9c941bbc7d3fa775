#include <random>

#include "scheduling/capacity.h"
#include "scheduling/charges.h"
#include "scheduling/crowding.h"
#include "scheduling/node_shortage.h"
#include "scheduling/quota_shortage.h"
#include "scheduling/topology_shortfall.h"
#include "tests/scheduling/plain_cluster.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

using namespace scheduling;

PodSetDemand in_one(std::string_view level, PodSetDemand pods) {
  pods.topology = {.is_asked = true, .level = level, .level_is_required = true};
  return pods;
}

// Rack a has three nodes of 8 GPUs, and rack b one.
PlainCluster two_racks() {
  PlainCluster cluster;
  cluster.add_nodes(3, {{"pool", "gpu"}, {"rack", "a"}}, amounts({{"gpu", 8}}));
  cluster.add_nodes(1, {{"pool", "gpu"}, {"rack", "b"}}, amounts({{"gpu", 8}}));
  cluster.add_flavor("gpu", amounts({{"gpu", 100}}), true);
  return cluster;
}

// Tries every way to put the pods, each a size and a zone or -1, on nodes that have so much left.
bool can_be_packed(std::span<const std::pair<int, int>> pods, std::vector<int>& left) {
  if (pods.empty()) return true;
  const auto [size, zone] = pods.front();
  for (std::size_t node = 0; node < left.size(); ++node) {
    if (left[node] < size || (zone >= 0 && static_cast<int>(node % 2) != zone)) continue;
    left[node] -= size;
    const bool packed = can_be_packed(pods.subspan(1), left);
    left[node] += size;
    if (packed) return true;
  }
  return false;
}

}  // namespace

TEST_CASE("what no node has is named") {
  PlainCluster cluster;
  cluster.add_nodes(2, {{"pool", "cpu"}}, amounts({{"cpu", 64}}));
  cluster.add_nodes(2, {{"pool", "gpu"}}, amounts({{"cpu", 16}, {"a.io/gpu", 8}}), {{"team", "a", "NoSchedule"}});
  const Supply supply = cluster.supply();
  const auto shortage_of = [&](const PodSetDemand& pods) {
    const Demand demand{{pods}};
    const Fitting fitting(demand, supply);
    REQUIRE_FALSE(fits(demand, supply));
    return node_shortage(supply, demand.pod_sets[0], *fitting.node_fit(demand.pod_sets[0]));
  };
  CHECK(fits({{pods_of(1, amounts({{"cpu", 64}}))}}, supply));
  CHECK(shortage_of(pods_of(1, amounts({{"cpu", 65}}))).largest == Quantity::units(64));
  CHECK(shortage_of(pods_of(1, amounts({{"a.io/tpu", 1}}))).kind == NodeShortage::Kind::kNotOffered);
  CHECK(shortage_of(pods_of(1, amounts({{"a.io/gpu", 1}}))).taint->key == "team");

  const NodeShortage beside_gpu = shortage_of(pods_of(1, amounts({{"cpu", 32}, {"a.io/gpu", 1}})));
  CHECK(beside_gpu.needed.name == "cpu");
  CHECK(beside_gpu.largest == Quantity::units(16));
  CHECK(beside_gpu.met == amounts({{"a.io/gpu", 1}}));

  const Requirement elsewhere{"pool", Operator::kIn, {"tpu"}};
  PodSetDemand pods = pods_of(1, {});
  pods.selector = {&elsewhere};
  CHECK(shortage_of(pods).kind == NodeShortage::Kind::kNotSelected);
}

TEST_CASE("pods that run together are counted against the nodes") {
  PlainCluster cluster;
  cluster.add_nodes(3, {}, amounts({{"cpu", 8}}));
  const Supply supply = cluster.supply();
  Demand demand{{pods_of(6, amounts({{"cpu", 4}}))}};
  PodSetDemand& pods = demand.pod_sets[0];
  CHECK(fits(demand, supply));
  pods.at_once = 7;
  CHECK(find_crowding({demand, supply}, pods).value().held == 6);
  pods.at_once = 4;
  pods.spacing = {{.kind = Spacing::Kind::kAntiAffinity, .topology_key = "kubernetes.io/hostname"}};
  CHECK(find_crowding({demand, supply}, pods).value().held == 3);
  CHECK(find_crowding({demand, supply}, pods).value().spacing == pods.spacing.data());
}

TEST_CASE("each pod set takes one flavor, and all are admitted together") {
  PlainCluster cluster;
  cluster.add_flavor("a", amounts({{"gpu", 8}}));
  cluster.add_flavor("b", amounts({{"gpu", 4}}));
  const Supply supply = cluster.supply();
  const auto shortages = [&](std::initializer_list<int> counts) {
    Demand demand;
    for (const int count : counts) demand.pod_sets.push_back(pods_of(count, amounts({{"gpu", 1}})));
    std::vector<QuotaShortage::Kind> kinds;
    for (const QuotaShortage& shortage : quota_shortages({demand, supply})) kinds.push_back(shortage.kind);
    return kinds;
  };
  CHECK(shortages({4, 8}).empty());
  CHECK(shortages({9}) == std::vector{QuotaShortage::Kind::kOneSlot});
  CHECK(shortages({8, 5}) == std::vector{QuotaShortage::Kind::kInSum});
  CHECK(shortages({6, 6}) == std::vector{QuotaShortage::Kind::kNoChoice});
}

TEST_CASE("a flavor that only wants a topology request is the obstacle, not another's quota of 0") {
  PlainCluster cluster;
  cluster.add_flavor("cpu", amounts({{"cpu", 100}, {"tpu", 0}}));
  cluster.add_flavor("tpu", amounts({{"cpu", 100}, {"tpu", 16}}), true);
  const Supply supply = cluster.supply();
  const auto obstacle = [&](const Resources& requests) {
    return find_flavor_options({{pods_of(2, requests)}}, supply).slots.at(0).obstacle();
  };
  CHECK(obstacle(amounts({{"tpu", 4}})) == FlavorSlot::Obstacle::kTopology);
  CHECK(obstacle(amounts({{"cpu", 400}})) == FlavorSlot::Obstacle::kNone);
}

TEST_CASE("the outputs of a transformation are charged") {
  const KueueSettings settings{.excluded_prefixes = {"rdma/"},
                               .transformations = {{"mig", "", amounts({{"memory", 10}})},
                                                   {"share", "gpu", amounts({{"memory", 1}})},
                                                   {"rdma/a", "", amounts({{"memory", 1}})}},
                               .replaced_resources = {"mig"}};
  CHECK(charges_for(amounts({{"mig", 3}, {"rdma/a", 1}}), &settings, {}) == amounts({{"mig", 0}, {"memory", 30}}));
  CHECK(amount_of(charges_for(amounts({{"share", 5}, {"gpu", 2}, {"memory", 1}}), &settings, {}), "memory") ==
        Quantity::units(11));
}

TEST_CASE("a required level needs one domain that holds all the pods") {
  PlainCluster cluster = two_racks();
  const Supply supply = cluster.supply();
  CHECK(fits({{in_one("rack", pods_of(3, amounts({{"gpu", 8}})))}}, supply));
  const Demand demand{{in_one("rack", pods_of(4, amounts({{"gpu", 8}})))}};
  const Fitting fitting(demand, supply);
  const Shortfall shortfall = topology_shortfalls(fitting).at(0);
  CHECK(shortfall.kind == Shortfall::Kind::kDomain);
  CHECK(shortfall.held == 3);
  CHECK(shortfall.fits_if_spread);

  const auto room_in_a_rack = [&](std::int64_t steps) {
    return Capacity(fitting, demand.pod_sets[0], supply.flavors[0], supply.nodes->topologies.at("racks"), steps)
        .largest(1, 5);
  };
  CHECK(room_in_a_rack(100) == 3);
  CHECK(room_in_a_rack(1) == 5);
}

TEST_CASE("pod sets that each fit may not fit together") {
  PlainCluster cluster = two_racks();
  const Supply supply = cluster.supply();
  const Requirement in_rack_a{"rack", Operator::kIn, {"a"}};
  // The large pods need a rack of two nodes, so they cannot leave rack a to the small ones.
  Demand demand{{pods_of(2, amounts({{"gpu", 3}})), in_one("rack", pods_of(2, amounts({{"gpu", 8}})))}};
  demand.pod_sets[0].selector = {&in_rack_a};
  CHECK(fits(demand, supply));
  demand.pod_sets[0].least_admitted = 3;
  const Shortfall shortfall = topology_shortfalls({demand, supply}).at(0);
  CHECK(shortfall.kind == Shortfall::Kind::kWithUnlikePods);
  CHECK(shortfall.wanted.amount == Quantity::units(25));
  CHECK(shortfall.offered == Quantity::units(24));
  demand.pod_sets[1].topology = {};
  CHECK(topology_shortfalls({demand, supply}).empty());
}

TEST_CASE("pod sets that can be packed have no shortfall") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % static_cast<unsigned>(most)); };
  const std::array<Requirement, 2> zones{{{"zone", Operator::kIn, {"0"}}, {"zone", Operator::kIn, {"1"}}}};
  int short_of_room = 0;
  for (int trial = 0; trial < 300; ++trial) {
    PlainCluster cluster;
    std::vector<int> sizes(static_cast<std::size_t>(1 + up_to(3)));
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = 4 + up_to(6);
      cluster.add_nodes(1, {{"pool", "a"}, {"rack", "a"}, {"zone", std::to_string(i % 2)}},
                        amounts({{"cpu", sizes[i]}}));
    }
    cluster.add_flavor("a", amounts({{"cpu", 1000}}), true);
    Demand demand;
    std::vector<std::pair<int, int>> pods;
    for (int sets = 1 + up_to(2); sets > 0; --sets) {
      const std::pair<int, int> pod(up_to(5), up_to(3) - 2);
      const int count = up_to(3);
      pods.insert(pods.end(), static_cast<std::size_t>(count), pod);
      demand.pod_sets.push_back(pods_of(count, amounts({{"cpu", pod.first}})));
      if (pod.second >= 0) demand.pod_sets.back().selector = {&zones.at(static_cast<std::size_t>(pod.second))};
    }
    if (fits(demand, cluster.supply())) continue;
    ++short_of_room;
    CHECK_FALSE(can_be_packed(pods, sizes));
  }
  CHECK(short_of_room > 50);
}

TEST_CASE("a pod set without requests is never placed in a topology") {
  PlainCluster cluster;
  cluster.add_flavor("a", amounts({{"cpu", 10}, {"pods", 10}}), true);
  const Supply supply = cluster.supply();
  CHECK(find_flavor_options({{pods_of(1, {})}}, supply).empty_in_domains.size() == 1);
  CHECK(fits({{pods_of(1, amounts({{"cpu", 1}}))}}, supply));
}

}  // namespace usher::testing
