#include "policy/load.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "base/names.h"
#include "policy/load_house_rules.h"
#include "policy/load_pools.h"
#include "policy/load_queues.h"
#include "policy/load_rule_settings.h"
#include "policy/setting.h"
#include "workload/read_kind.h"

namespace usher::policy {
namespace {

std::vector<std::string> distinct_label_keys(const Setting& list, bool wildcard) {
  std::unordered_set<std::string_view> seen;
  for (const Setting& item : list.items()) {
    if (!wildcard || item.text() != "*") label_key_of(item);
    if (!seen.insert(item.scalar).second) item.fail(fmt::format("{} is listed twice", quote(item.scalar)));
  }
  return texts_of(list);
}

Mode mode_of(const Setting& setting) {
  constexpr std::array kModes{Mode::kEnforce, Mode::kWarn, Mode::kAudit};
  return kModes.at(setting.choice({"enforce", "warn", "audit"}));
}

void read_modes(const Setting& file, Policy& policy) {
  policy.mode = mode_of(file["mode"]);
  for (const Setting& item : file["namespaceModes"].items()) {
    item.allow_only({"namespace", "mode"});
    policy.namespace_modes.push_back({item.required("namespace").text(), mode_of(item.required("mode"))});
  }
  const Setting& exempt = file["exempt"];
  exempt.allow_only({"users", "groups", "namespaces"});
  policy.exempt = {texts_of(exempt["users"]), texts_of(exempt["groups"]), texts_of(exempt["namespaces"])};
  policy.controllers = texts_of(file["controllers"]);
}

const Setting& only_entry(const Setting& map, std::string_view key) {
  map.allow_only({key});
  return map[key];
}

Policy::Nodes node_settings_of(const Setting& nodes) {
  nodes.allow_only({"onDemand", "pools", "extendedResourceToleration"});
  Policy::Nodes settings{.pools = read_pools(nodes["pools"])};
  if (const Setting& on_demand = nodes["onDemand"]; on_demand.shape == Setting::Shape::kList) {
    settings.pools_on_demand = texts_of(on_demand);
  } else {
    settings.all_on_demand = on_demand.flag();
  }
  if (const Setting& plugin = nodes["extendedResourceToleration"]; plugin.given()) {
    settings.extended_resource_toleration = plugin.flag();
  }
  return settings;
}

void read_custom_kinds(const Setting& kinds, Policy& policy) {
  std::unordered_set<std::string> seen;
  for (const Setting& item : kinds.items()) {
    Kind kind = read_kind(item);
    const std::string name = fmt::format("{} of {}", kind.name, kind.group);
    // An operator's kind may be described anew, so that a policy still loads once usher has learnt that kind.
    const Kind* built_in = find_kind(kind.group + "/v1", kind.name);
    if (built_in != nullptr && built_in->is_built_into_kubernetes()) {
      item.fail(name + " is built in; leave it out");
    }
    if (kind.is_built_into_kubernetes())
      item["validated"].fail("only Kubernetes' own kinds are validated withTheObject");
    if (!seen.insert(name).second) item.fail(name + " is listed twice");
    policy.kinds.push_back(std::move(kind));
  }
}

void check_kind_names(const Setting& list, const Policy& policy) {
  std::vector<std::string_view> names;
  for (const Kind* kind : all_kinds(policy.kinds)) names.emplace_back(kind->name);
  for (const Setting& kind : list.children) {
    if (contains(names, kind.scalar)) continue;
    kind.fail(fmt::format("usher judges no kind {}{}", quote(kind.scalar), suggestion(kind.scalar, names)));
  }
}

}  // namespace

std::vector<std::string> texts_of(const Setting& list) {
  std::vector<std::string> texts;
  for (const Setting& item : list.items()) {
    if (item.text().empty()) item.fail(fmt::format("an item of {} is empty", quote(list.key)));
    texts.push_back(item.scalar);
  }
  return texts;
}

Policy load(std::string_view text, std::string_view file, std::span<const std::string_view> rule_ids,
            std::span<const std::string_view> fixed_ids) {
  const Setting top = read_settings(text, file);
  top["kind"].choice({"Policy"});
  top["apiVersion"].choice({"usher.internal/v1alpha1"});
  top.allow_only({"apiVersion", "kind", "mode", "help", "namespaceModes", "exempt", "rules", "waivable", "houseRules",
                  "namespaceRules", "waivers", "controllers", "nodes", "nodeLabels", "topology", "kueue", "queues",
                  "kinds"});
  Policy policy;
  read_modes(top, policy);
  policy.help = top["help"].text();
  load_rule_settings(top, text, rule_ids, fixed_ids, policy);
  policy.nodes = node_settings_of(top["nodes"]);
  policy.partition_keys = distinct_label_keys(only_entry(top["nodeLabels"], "partitionKeys"), true);
  policy.topology_levels = distinct_label_keys(only_entry(top["topology"], "levels"), false);
  policy.excluded_resource_prefixes = texts_of(only_entry(top["kueue"], "excludeResourcePrefixes"));
  load_queues(top["queues"], policy);
  read_custom_kinds(top["kinds"], policy);
  check_kind_names(top["queues"]["required"], policy);
  for (const Setting& rule : top["houseRules"].items()) {
    if (rule["match"].shape == Setting::Shape::kMap) check_kind_names(rule["match"]["kinds"], policy);
  }
  return policy;
}

}  // namespace usher::policy
