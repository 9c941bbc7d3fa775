#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/keys.h"
#include "base/text.h"
#include "diagnostic/decision.h"
#include "diagnostic/finding.h"
#include "policy/exceptions.h"
#include "view/node_pools.h"
#include "workload/kinds.h"

namespace usher {

class QueueTree;
struct HouseRule;

// A default-constructed policy is what usher applies without a file.
struct Policy {
  struct NamespaceMode {
    std::string pattern;
    Mode mode = Mode::kEnforce;
  };

  // Each entry may hold `*`.
  struct Exempt {
    std::vector<std::string> users;
    std::vector<std::string> groups;
    std::vector<std::string> namespaces;
  };

  struct Nodes {
    bool all_on_demand = false;
    std::vector<std::string> pools_on_demand;  // values of a partition key; each may hold `*`
    std::vector<DescribedPool> pools;
    // Whether the API server runs the admission plugin of this name. Nothing: usher goes by what the cluster shows.
    std::optional<bool> extended_resource_toleration;
  };

  struct Queues {
    std::string key{keys::kQueue};
    std::string write_to;
    bool required = false;
    std::vector<std::string> required_kinds;  // empty: all
    std::shared_ptr<const QueueTree> tree;    // null if the policy has none
    // YuniKorn's own webhook hands it every pod, whatever the pod's schedulerName.
    bool yunikorn_takes_all_pods = false;
  };

  Mode mode = Mode::kEnforce;
  std::vector<NamespaceMode> namespace_modes;
  Exempt exempt;
  std::string help;                      // whom to ask about a refusal
  ByName<Severity> severities;           // by rule id or family
  std::vector<std::string> waivable;     // rule ids or families that an annotation may waive in the webhook
  std::vector<std::string> controllers;  // besides the built-in ones
  std::shared_ptr<const std::vector<HouseRule>> house_rules;  // null if there are none
  std::vector<NamespaceRules> namespace_rules;
  std::vector<Waiver> waivers;
  Nodes nodes;
  std::vector<std::string> partition_keys;  // empty: the default ones
  std::vector<std::string> topology_levels;
  std::vector<std::string> excluded_resource_prefixes;
  Queues queues;
  std::vector<Kind> kinds;
};

}  // namespace usher
