#include "cluster/records.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "cluster/amounts.h"

namespace usher::cluster {
namespace {

using model::Quantity;
using model::Value;

std::vector<std::string> strings_of(const Value& list) {
  std::vector<std::string> strings;
  for (const Value& item : list.items()) strings.emplace_back(item.text());
  return strings;
}

// Kueue renamed some fields between versions.
std::string either(const Value& spec, std::string_view key, std::string_view older_key) {
  return std::string((spec[key].is_set() ? spec[key] : spec[older_key]).text());
}

bool is_on_hold(const Value& spec) { return spec["stopPolicy"].string().starts_with("Hold"); }

// An amount that cannot be read bounds nothing. Kueue rounds all but CPU up to whole units.
Quantity quota_amount(const Value& quota, std::string_view field, Quantity if_absent) {
  if (!quota[field].is_set()) return if_absent;
  const std::optional<Quantity> amount = Quantity::parse(quota[field].text());
  if (!amount) return Quantity::unlimited();
  return quota["name"].string() == "cpu" ? *amount : amount->whole_units();
}

std::vector<model::ResourceGroup> read_resource_groups(const Value& spec, std::vector<Share>& shares) {
  std::vector<model::ResourceGroup> groups;
  for (const Value& item : spec["resourceGroups"].items()) {
    model::ResourceGroup& group = groups.emplace_back();
    group.covered = strings_of(item["coveredResources"]);
    for (const Value& flavor : item["flavors"].items()) {
      model::FlavorQuotas& quotas = group.flavors.emplace_back();
      quotas.flavor = flavor["name"].text();
      for (const Value& quota : flavor["resources"].items()) {
        shares.push_back({.flavor = quotas.flavor,
                          .resource = std::string(quota["name"].text()),
                          .nominal = quota_amount(quota, "nominalQuota", {}),
                          .borrowing_limit = quota_amount(quota, "borrowingLimit", Quantity::unlimited()),
                          .lending_limit = quota_amount(quota, "lendingLimit", Quantity::unlimited())});
        quotas.quotas.push_back({.resource = shares.back().resource, .nominal = shares.back().nominal});
      }
    }
  }
  shares.shrink_to_fit();
  return groups;
}

std::shared_ptr<const ClusterQueueRecord> read_cluster_queue(const Value& spec) {
  auto record = std::make_shared<ClusterQueueRecord>();
  record->member.parent = either(spec, "cohortName", "cohort");
  record->queue.resource_groups = read_resource_groups(spec, record->member.shares);
  record->queue.on_hold = is_on_hold(spec);
  if (spec["namespaceSelector"].is_set()) {
    record->queue.namespace_selector = model::read_label_selector(spec["namespaceSelector"]);
  }
  record->admission_checks = strings_of(spec["admissionChecks"]);
  for (const Value& check : spec.at("admissionChecksStrategy.admissionChecks").items()) {
    record->admission_checks.emplace_back(check["name"].text());
  }
  return record;
}

Member read_cohort(const Value& spec) {
  Member cohort{.parent = either(spec, "parentName", "parent")};
  read_resource_groups(spec, cohort.shares);
  return cohort;
}

AdmissionCheckRecord read_admission_check(const Value& object) {
  const auto denies_activity = [](const Value& condition) {
    return condition["type"].string() == "Active" && model::lower(condition["status"].text()) == "false";
  };
  return {.controller = std::string(object.at("spec.controllerName").text()),
          .inactive = std::ranges::any_of(object.at("status.conditions").items(), denies_activity)};
}

model::Topology read_topology(const Value& spec) {
  model::Topology topology;
  for (const Value& level : spec["levels"].items()) topology.levels.emplace_back(level["nodeLabel"].text());
  return topology;
}

constexpr std::string_view kNamespaceNameLabel = "kubernetes.io/metadata.name";

NamespaceRecord read_namespace(const Value& metadata) {
  NamespaceRecord record{model::read_labels(metadata["labels"]), model::read_labels(metadata["annotations"])};
  // The API server adds it, and a file seldom has it.
  if (!model::label_value(record.labels, kNamespaceNameLabel)) {
    record.labels.emplace_back(kNamespaceNameLabel, metadata["name"].text());
  }
  return record;
}

LimitRangeRecord read_limit_range(const Value& spec) {
  LimitRangeRecord record;
  for (const Value& item : spec["limits"].items()) {
    model::Resources defaults;
    // The order in which the API server fills in a missing defaultRequest: the first to name a resource counts.
    for (const std::string_view field : {"defaultRequest", "default", "max", "min"}) {
      merge_amounts(defaults, model::read_resources(item[field]), [](Quantity, Quantity) { return false; });
    }
    keep_smaller(record.default_requests, defaults);
  }
  return record;
}

std::shared_ptr<const model::KueueSettings> read_kueue_settings(const Value& configuration) {
  auto settings = std::make_shared<model::KueueSettings>();
  const Value& resources = configuration["resources"];
  settings->excluded_prefixes = strings_of(resources["excludeResourcePrefixes"]);
  settings->ignores_undeclared = resources["quotaCheckStrategy"].string() == "IgnoreUndeclared";
  for (const Value& transformation : resources["transformations"].items()) {
    if (transformation["strategy"].string() != "Replace") continue;
    settings->replaced_resources.emplace_back(transformation["input"].text());
  }
  for (const Value& mapping : resources["deviceClassMappings"].items()) {
    settings->replaced_resources.emplace_back(mapping["name"].text());
  }
  if (const Value& selector = configuration["managedJobsNamespaceSelector"]; selector.is_set()) {
    settings->managed_namespaces = model::read_label_selector(selector);
  } else if (const Value& own = configuration["namespace"]; own.is_set()) {
    settings->managed_namespaces.emplace().push_back({.key = std::string(kNamespaceNameLabel),
                                                      .op = model::Operator::kNotIn,
                                                      .values = {"kube-system", std::string(own.text())}});
  }
  if (const Value& frameworks = configuration.at("integrations.frameworks"); frameworks.size() > 0) {
    settings->frameworks = strings_of(frameworks);
  }
  settings->external_frameworks = strings_of(configuration.at("integrations.externalFrameworks"));
  settings->manages_jobs_without_queue = configuration["manageJobsWithoutQueueName"].is_true();
  for (const Value& gate : configuration["featureGates"].members()) {
    settings->feature_gates.emplace(gate.key(), gate.is_true());
  }
  return settings;
}

}  // namespace

void keep_smaller(model::Resources& defaults, const model::Resources& more) {
  merge_amounts(defaults, more, std::less());
}

Record read_record(Collection collection, const Value& object, NodeReader& nodes) {
  const Value& spec = object["spec"];
  switch (collection) {
    case Collection::kLocalQueues: return model::LocalQueue{std::string(spec["clusterQueue"].text()), is_on_hold(spec)};
    case Collection::kClusterQueues: return read_cluster_queue(spec);
    case Collection::kCohorts: return read_cohort(spec);
    case Collection::kFlavors:
      return model::ResourceFlavor{.node_labels = model::read_labels(spec["nodeLabels"]),
                                   .taints = model::read_taints(spec["nodeTaints"]),
                                   .tolerations = model::read_tolerations(spec["tolerations"]),
                                   .topology = std::string(spec["topologyName"].text())};
    case Collection::kTopologies: return read_topology(spec);
    case Collection::kAdmissionChecks: return read_admission_check(object);
    case Collection::kNamespaces: return read_namespace(object["metadata"]);
    case Collection::kLimitRanges: return read_limit_range(spec);
    case Collection::kNodes: return nodes.read(object);
    case Collection::kVolcanoQueues: return policy::read_volcano_queue(object);
    case Collection::kKueueConfig: return read_kueue_settings(object);
    case Collection::kYuniKornDefaults:
    case Collection::kYuniKornConfigs: break;
  }
  ConfigData data;
  for (const Value& entry : object["data"].members()) data.emplace(entry.key(), entry.text());
  return data;
}

}  // namespace usher::cluster
