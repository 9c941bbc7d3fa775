#include "view/node_pools.h"

#include <algorithm>
#include <array>

namespace usher {

bool NodeTemplate::names_key(std::string_view key) const {
  return std::ranges::any_of(labels, [&](const Requirement& label) { return label.key == key; });
}

bool NodeTemplate::leaves_open(std::string_view key) const {
  return std::ranges::any_of(open_keys, [&](const std::string& pattern) { return glob_matches(pattern, key); });
}

void NodeTemplate::add_labels(const Labels& fixed) {
  for (const auto& [key, value] : fixed) labels.push_back({key, Operator::kIn, {value}});
}

void NodeTemplate::open_well_known_keys() {
  open_keys.insert(open_keys.end(),
                   {"kubernetes.io/arch", "kubernetes.io/os", "node.kubernetes.io/instance-type",
                    "node.kubernetes.io/windows-build", "topology.*", "beta.kubernetes.io/*", "failure-domain.*"});
}

NodeGroup NodeGroup::named(std::string name, std::int64_t existing, std::int64_t most) {
  // As in eks-a100-b6c81f52-4e07-..., gke-ml-gpu-5d1c7a90-grp and aks-gpu-12345678-vmss.
  constexpr std::size_t kShortestHash = 8;
  std::size_t dash = name.find('-', name.rfind('/') + 1);
  for (; dash != std::string::npos; dash = name.find('-', dash + 1)) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789abcdef", dash + 1), name.size());
    if (end - dash > kShortestHash) break;
  }
  const std::size_t stem_size = std::min(dash, name.size());
  return {std::move(name), existing, most, stem_size};
}

bool NodeGroup::is(const DescribedPool& pool) const {
  if (!pool.node_group.empty()) return glob_matches(pool.node_group, name);
  std::string_view stem = std::string_view(name).substr(0, stem_size);
  if (!stem.ends_with(pool.pool)) return false;
  stem.remove_suffix(pool.pool.size());
  return stem.empty() || !is_letter_or_digit(stem.back());
}

void NodePools::index_keys() {
  for (NodeNumber position = 0; position < templates.size(); ++position) every_template.add(position);
  for (const NodeTemplate& one : templates) {
    for (const Requirement& label : one.labels) keys.try_emplace(label.key);
  }
  for (auto& entry : keys) {
    const std::string& key = entry.first;
    for (NodeNumber position = 0; position < templates.size(); ++position) {
      const NodeTemplate& one = templates[position];
      const auto listing = std::ranges::find_if(
          one.labels, [&](const Requirement& label) { return label.op == Operator::kIn && label.key == key; });
      if (listing != one.labels.end() && !one.copies_its_nodes) {
        for (const std::string& value : listing->values) entry.second.listing[value].add(position);
      } else if (one.copies_its_nodes || one.makes_tolerated_labels || one.names_key(key) || one.leaves_open(key)) {
        entry.second.any_value.add(position);
      }
    }
  }
}

bool is_passing_taint(const Taint& taint) {
  constexpr std::array kPrefixes{"node.kubernetes.io/",
                                 "node.cloudprovider.kubernetes.io/",
                                 "ToBeDeletedByClusterAutoscaler",
                                 "karpenter.sh/",
                                 "startup-taint.cluster-autoscaler.",
                                 "status-taint.cluster-autoscaler.",
                                 "ignore-taint.cluster-autoscaler.",
                                 "node.cluster.x-k8s.io/uninitialized"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return taint.key.starts_with(prefix); });
}

}  // namespace usher
