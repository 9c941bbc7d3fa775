#include "cluster/index_nodes.h"

#include <fmt/core.h>

#include <functional>
#include <set>

#include <rapidcheck.h>

#include <random>
#include <ranges>

#include "base/json.h"
#include "scheduling/room.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

struct NodeParts {
  std::string labels;
  std::string spec;
  std::string allocatable = R"("cpu":"8")";
};

std::shared_ptr<const NodeIndex> index_of(int count, const std::function<NodeParts(int)>& parts_of,
                                          const cluster::NodeLayout& layout = {}) {
  std::vector<cluster::NodePointer> nodes;
  for (int i = 0; i < count; ++i) {
    const NodeParts parts = parts_of(i);
    const Document node = parse_json(fmt::format(
        R"({{"metadata":{{"labels":{{"host":"n{}"{}{}}}}},"spec":{{{}}},"status":{{"allocatable":{{{}}}}}}})", i,
        parts.labels.empty() ? "" : ",", parts.labels, parts.spec, parts.allocatable));
    nodes.push_back(std::make_shared<cluster::NodeRecord>(cluster::NodeRecord::read(node.root())));
  }
  return cluster::index_nodes(nodes, layout);
}

std::size_t nodes_in(const NodeIndex::Domains& domains, std::size_t level, std::size_t index) {
  return domains.levels.at(level).at(index).nodes.count();
}

TEST_CASE("nodes are unknown if there is none", "[nodes]") {
  CHECK(index_of(0, [](int) { return NodeParts(); }) == nullptr);
}

TEST_CASE("a domain is a whole path, and holds only usable nodes with each label", "[nodes]") {
  const std::vector<NodeParts> nodes{
      {R"("block":"a","rack":"1")"},
      {R"("block":"b","rack":"1")"},
      {R"("block":"b","rack":"1")"},
      {R"("block":"b","rack":"2")"},
      {R"("block":"a","rack":"1")", R"("unschedulable":true)"},
      {R"("rack":"1")"},
  };
  const auto index = index_of(6, [&](int i) { return nodes.at(i); }, {{"t", {"block", "rack"}}, {"nowhere", {"row"}}});
  const NodeIndex::Domains& domains = index->topologies.at("t");
  CHECK(nodes_in(domains, 0, 0) == 4);
  CHECK(std::vector{nodes_in(domains, 1, 0), nodes_in(domains, 1, 1)} == std::vector<std::size_t>{1, 3});
  CHECK(domains.levels[2].size() == 3);
  CHECK(nodes_in(domains, 2, 1) == 2);
  CHECK(nodes_in(index->topologies.at("nowhere"), 0, 0) == 0);
}

TEST_CASE("the index counts pods exactly as a walk over every node does", "[nodes]") {
  const auto between = [](int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); };
  CHECK(rc::check([&] {
    struct Machine {
      int cpus, gpus, pods, zone, rack;
    };
    std::mt19937 random(static_cast<unsigned>(between(0, 1'000'000)));
    const auto up_to = [&](int most) { return static_cast<int>(random() % static_cast<unsigned>(most + 1)); };
    std::vector<Machine> machines(static_cast<std::size_t>(between(1, 700)));
    for (Machine& machine : machines) machine = {1 + up_to(200), up_to(8), 1 + up_to(40), up_to(2), up_to(90)};
    const auto index = index_of(static_cast<int>(machines.size()), [&](int i) {
      const Machine& machine = machines[static_cast<std::size_t>(i)];
      return NodeParts{fmt::format(R"("zone":"z{}","rack":"{}")", machine.zone, machine.rack), "",
                       fmt::format(R"("cpu":"{}","gpu":"{}","pods":"{}")", machine.cpus, machine.gpus, machine.pods)};
    });
    for (const int trial : std::views::iota(0, 20)) {
      const int cpus = 1 + up_to(trial % 2 == 0 ? 5 : 210);
      const int gpus = std::max(0, up_to(12) - 4);
      const int zone = up_to(3);
      const int rack = up_to(90);
      std::int64_t expected = 0;
      int largest = 0;
      for (const Machine& machine : machines) {
        if (machine.zone == zone || machine.rack <= rack) continue;
        expected += std::min({machine.cpus / cpus, gpus == 0 ? machine.pods : machine.gpus / gpus, machine.pods});
        largest = std::max(largest, machine.cpus);
      }
      NodeSet nodes = index->all();
      index->keep_matching(nodes, {"zone", Operator::kNotIn, {fmt::format("z{}", zone)}});
      index->keep_matching(nodes, {"rack", Operator::kGt, {std::to_string(rack)}});
      const Resources requests{{"cpu", Quantity::units(cpus)}, {"gpu", Quantity::units(gpus)}};
      RC_ASSERT(scheduling::Room(*index, nodes, requests).pods_held() == expected);
      RC_ASSERT(scheduling::Room(*index, nodes, requests).pods_held(50) == std::min<std::int64_t>(expected, 50));
      RC_ASSERT(index->largest(nodes, "cpu").text() == std::to_string(largest));
    }
  }));
}

}  // namespace
}  // namespace usher::tests
