#include "cluster/index_nodes.h"

#include <fmt/core.h>

#include <functional>
#include <set>

#include "model/json.h"
#include "tests/support/catch.h"

namespace usher::tests {
namespace {

using model::NodeIndex;

struct NodeParts {
  std::string labels;
  std::string spec;
  std::string allocatable = R"("cpu":"8")";
};

std::shared_ptr<const NodeIndex> index_of(int count, const std::function<NodeParts(int)>& parts_of,
                                          const cluster::NodeLayout& layout = {}) {
  cluster::NodeReader reader;
  std::vector<cluster::NodePointer> nodes;
  for (int i = 0; i < count; ++i) {
    const NodeParts parts = parts_of(i);
    const model::Document node = model::parse_json(fmt::format(
        R"({{"metadata":{{"labels":{{"host":"n{}"{}{}}}}},"spec":{{{}}},"status":{{"allocatable":{{{}}}}}}})", i,
        parts.labels.empty() ? "" : ",", parts.labels, parts.spec, parts.allocatable));
    nodes.push_back(reader.read(node.root()));
  }
  return cluster::index_nodes(nodes, layout);
}

std::size_t nodes_in(const NodeIndex::Domains& domains, std::size_t level, std::size_t index) {
  std::size_t nodes = 0;
  for (const NodeIndex::Domain::Part& part : domains.levels.at(level).at(index).parts) {
    nodes += part.count * (level + 1 == domains.levels.size() ? 1 : nodes_in(domains, level + 1, part.index));
  }
  return nodes;
}

TEST_CASE("in a small cluster each node is a group", "[nodes]") {
  const auto index = index_of(256, [](int i) { return NodeParts{i % 2 == 0 ? R"("even":"")" : ""}; });
  CHECK(index->groups.size() == 256);
  CHECK(index->keys.at("host").exact);
  CHECK(index->keys.at("even").present.count() == 128);
  CHECK((index->keys.at("even").present & index->keys.at("host").values.at("n1")).none());
}

TEST_CASE("groups are twins only if both their size and their taints are equal", "[nodes]") {
  const auto index = index_of(12, [](int i) {
    return NodeParts{.spec = i % 2 == 0 ? "" : R"("taints":[{"key":"k","effect":"NoSchedule"}])",
                     .allocatable = fmt::format(R"("cpu":"{}")", 1 + i % 3)};
  });
  std::set<std::uint32_t> twins;
  for (const NodeIndex::Group& group : index->groups) {
    twins.insert(group.twin);
    CHECK(index->groups.at(group.twin).taints == group.taints);
    CHECK(index->groups.at(group.twin).allocatable == group.allocatable);
  }
  CHECK(twins.size() == 6);
}

TEST_CASE("a large cluster gives up the keys with most values, and a flavor's key last", "[nodes]") {
  const auto parts = [](int i) { return NodeParts{fmt::format(R"("zone":"z{}","pool":"p{}")", i % 3, i % 100)}; };
  const auto plain = index_of(600, parts);
  CHECK(plain->node_count == 600);
  CHECK(plain->groups.size() == 3);
  CHECK(plain->keys.at("zone").exact);
  CHECK_FALSE(plain->keys.at("pool").exact);
  CHECK_FALSE(plain->keys.at("host").exact);
  CHECK(plain->keys.at("host").values.at("n4") == plain->keys.at("zone").values.at("z1"));

  const auto flavored = index_of(600, parts, {.flavor_keys = {"pool"}});
  CHECK(flavored->keys.at("pool").exact);
  CHECK_FALSE(flavored->keys.at("zone").exact);
}

TEST_CASE("small differences in size are folded into the larger", "[nodes]") {
  const auto index = index_of(600, [](int i) {
    return NodeParts{.allocatable = fmt::format(R"("memory":"{}","gpu":"{}")", 1'048'576 + i, i % 2 == 0 ? 4 : 8)};
  });
  REQUIRE(index->groups.size() == 2);
  const NodeIndex::Group& odd = index->groups[index->keys.at("host").values.at("n1").test(1) ? 1 : 0];
  CHECK(model::amount_of(odd.allocatable, "gpu") == model::Quantity::units(8));
  CHECK(model::amount_of(odd.allocatable, "memory") == model::Quantity::units(1'048'576 + 599));
}

TEST_CASE("nodes are unknown if there is none, or if their taints differ too much", "[nodes]") {
  const auto tainted = [](int i) {
    return NodeParts{.spec = fmt::format(R"("taints":[{{"key":"k","value":"{}","effect":"NoSchedule"}}])", i)};
  };
  CHECK(index_of(0, tainted) == nullptr);
  CHECK(index_of(256, tainted) != nullptr);
  CHECK(index_of(257, tainted) == nullptr);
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
  const auto index = index_of(6, [&](int i) { return nodes.at(i); },
                              {.topology_levels = {{"t", {"block", "rack"}}, {"nowhere", {"row"}}}});
  const NodeIndex::Domains& domains = index->topologies.at("t");
  CHECK(nodes_in(domains, 0, 0) == 4);
  CHECK(domains.levels[0][0].groups.count() == 4);
  CHECK(std::vector{nodes_in(domains, 1, 0), nodes_in(domains, 1, 1)} == std::vector<std::size_t>{3, 1});
  CHECK(domains.levels[2].size() == 3);
  CHECK(nodes_in(domains, 2, 0) == 2);
  CHECK(nodes_in(index->topologies.at("nowhere"), 0, 0) == 0);
}

TEST_CASE("equal domains are stored once", "[nodes]") {
  const auto index = index_of(1201, [](int i) { return NodeParts{fmt::format(R"("rack":"r{}")", i / 4)}; },
                              {.topology_levels = {{"t", {"rack", "host"}}}});
  const NodeIndex::Domains& domains = index->topologies.at("t");
  CHECK(nodes_in(domains, 0, 0) == 1201);
  CHECK(domains.levels[1].size() == 2);
  CHECK(nodes_in(domains, 1, 0) == 4);
  CHECK(domains.levels[2].size() == 1);
}

TEST_CASE("an interner shares equal values, and forgets those that nobody holds", "[nodes]") {
  cluster::Interner<int> interner;
  const std::shared_ptr<const int> held = interner.intern(1, 0);
  const std::weak_ptr<const int> dropped = interner.intern(2, 0);
  for (int i = 3; i < 200; ++i) interner.intern(i, static_cast<std::size_t>(i));
  CHECK(interner.intern(1, 0) == held);
  CHECK(dropped.expired());
}

}  // namespace
}  // namespace usher::tests
