#include "policy/load_pools.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/names.h"
#include "policy/load_queues.h"

namespace usher::policy {
namespace {

void read_pool_labels(const Setting& map, DescribedPool& pool) {
  for (const Setting& entry : map.entries()) {
    if (const std::string error(label_key_error(entry.key)); !error.empty())
      entry.key_at.fail(fmt::format("{} is no label key: {}", quote(entry.key), error));
    if (entry.shape != Setting::Shape::kList) {
      if (entry.spelling() == "*") {
        pool.labels.push_back({entry.key, Operator::kExists});
      } else {
        pool.node_labels.emplace_back(entry.key, entry.spelling());
      }
      continue;
    }
    Requirement& choice = pool.labels.emplace_back(Requirement{entry.key});
    for (const Setting& item : entry.items()) choice.values.push_back(item.spelling());
    if (choice.values.empty()) entry.fail(fmt::format("{} needs at least one value", quote(entry.key)));
  }
  pool.add_labels(pool.node_labels);
  pool.open_well_known_keys();
}

void read_pool_taints(const Setting& list, DescribedPool& pool) {
  for (const Setting& item : list.items()) {
    item.allow_only({"key", "value", "effect"});
    const Setting& effect = item.required("effect");
    Taint taint{std::string(label_key_of(item.required("key"))), item["value"].given() ? item["value"].spelling() : "",
                effect.text()};
    // The last effect keeps no pod away.
    if (effect.choice({"NoSchedule", "NoExecute", "PreferNoSchedule"}) < 2) pool.taints.push_back(std::move(taint));
  }
}

DescribedPool read_pool(const Setting& item) {
  item.allow_only({"name", "labels", "taints", "allocatable", "maxNodes", "nodeGroup"});
  DescribedPool pool;
  pool.kind = "pool";
  pool.pool = item.required("name").text();
  if (pool.pool.empty()) item["name"].fail("a pool's name is empty");
  read_pool_labels(item["labels"], pool);
  read_pool_taints(item["taints"], pool);
  for (const Setting& entry : item["allocatable"].entries()) {
    const std::optional<Quantity> amount = Quantity::parse(entry.spelling());
    if (!amount) entry.fail(fmt::format("{} is no quantity, such as 8 or 64Gi", quote(entry.scalar)));
    pool.size.push_back({entry.key, *amount});
  }
  pool.lists_all_devices = !pool.size.empty();
  if (const Setting& most = item["maxNodes"]; most.given()) {
    pool.most_nodes = parse_integer(most.spelling());
    if (pool.most_nodes.value_or(-1) < 0) most.fail(fmt::format("{} is no number of nodes", quote(most.scalar)));
    if (pool.most_nodes == 0) pool.stopped_because = "the policy gives it maxNodes: 0";
  }
  if (item["nodeGroup"].given()) pool.node_group = item["nodeGroup"].text();
  return pool;
}

}  // namespace

std::vector<DescribedPool> read_pools(const Setting& list) {
  std::vector<DescribedPool> pools;
  for (const Setting& item : list.items()) {
    DescribedPool pool = read_pool(item);
    if (std::ranges::any_of(pools, [&](const DescribedPool& other) { return other.pool == pool.pool; }))
      item["name"].fail(fmt::format("the pool {} is listed twice", quote(pool.pool)));
    pools.push_back(std::move(pool));
  }
  return pools;
}

}  // namespace usher::policy
