#include "view/kueue.h"

#include <algorithm>

#include "base/keys.h"
#include "base/value.h"

namespace usher {
namespace {

// Kueue renamed some fields between versions.
std::string either(const Value& spec, std::string_view key, std::string_view older_key) {
  return std::string((spec[key].is_set() ? spec[key] : spec[older_key]).text());
}

std::string help_in(const Value& object) { return std::string(object.at("metadata.annotations")[keys::kHelp].text()); }

bool is_on_hold(const Value& spec) { return spec["stopPolicy"].string().starts_with("Hold"); }

// An amount that cannot be read bounds nothing. Kueue rounds all but CPU up to whole units.
Quantity quota_amount(const Value& quota, std::string_view field, Quantity if_absent) {
  if (!quota[field].is_set()) return if_absent;
  const std::optional<Quantity> amount = Quantity::parse(quota[field].text());
  if (!amount) return Quantity::unlimited();
  return quota["name"].string() == "cpu" ? *amount : amount->whole_units();
}

std::vector<ResourceGroup> read_resource_groups(const Value& spec) {
  std::vector<ResourceGroup> groups;
  for (const Value& item : spec["resourceGroups"].items()) {
    ResourceGroup& group = groups.emplace_back();
    group.covered = strings_of(item["coveredResources"]);
    for (const Value& flavor : item["flavors"].items()) {
      FlavorQuotas& quotas = group.flavors.emplace_back();
      quotas.flavor = flavor["name"].text();
      quotas.quotas.reserve(flavor["resources"].size());
      for (const Value& quota : flavor["resources"].items()) {
        quotas.quotas.push_back({.resource = std::string(quota["name"].text()),
                                 .nominal = quota_amount(quota, "nominalQuota", {}),
                                 .borrowing_limit = quota_amount(quota, "borrowingLimit", Quantity::unlimited()),
                                 .lending_limit = quota_amount(quota, "lendingLimit", Quantity::unlimited())});
      }
    }
  }
  return groups;
}

// A negative output is an allowance against the others of its name. usher leaves such a resource uncharged.
std::vector<KueueSettings::Transformation> read_transformations(const Value& list) {
  std::vector<KueueSettings::Transformation> transformations;
  std::vector<std::string_view> with_allowance;
  for (const Value& item : list.items()) {
    transformations.push_back(
        {std::string(item["input"].text()), std::string(item["multiplyBy"].text()), read_resources(item["outputs"])});
    for (const Value& output : item["outputs"].members()) {
      if (output.text().starts_with('-')) with_allowance.push_back(output.key());
    }
  }
  for (KueueSettings::Transformation& transformation : transformations)
    std::erase_if(transformation.outputs, [&](const Resource& one) { return contains(with_allowance, one.name); });
  return transformations;
}

}  // namespace

LocalQueue LocalQueue::read(const Value& object) {
  return {std::string(object.at("spec.clusterQueue").text()), is_on_hold(object["spec"]), help_in(object)};
}

Cohort Cohort::read(const Value& object) {
  return {either(object["spec"], "parentName", "parent"), read_resource_groups(object["spec"])};
}

ClusterQueue ClusterQueue::read(const Value& object) {
  const Value& spec = object["spec"];
  ClusterQueue queue{.parent = either(spec, "cohortName", "cohort"),
                     .resource_groups = read_resource_groups(spec),
                     .admission_checks = strings_of(spec["admissionChecks"]),
                     .on_hold = is_on_hold(spec),
                     .avoids_borrowing = spec.at("flavorFungibility.whenCanBorrow").string() == "TryNextFlavor",
                     .help = help_in(object)};
  if (spec["namespaceSelector"].is_set()) queue.namespace_selector = read_label_selector(spec["namespaceSelector"]);
  for (const Value& check : spec.at("admissionChecksStrategy.admissionChecks").items()) {
    queue.admission_checks.emplace_back(check["name"].text());
  }
  if (object.at("metadata.deletionTimestamp").is_set()) queue.inactive_because = "it is being deleted";
  return queue;
}

bool ClusterQueue::has_no_quota_at_all() const {
  for (const ResourceGroup& group : resource_groups) {
    for (const FlavorQuotas& flavor : group.flavors) {
      if (!std::ranges::all_of(flavor.quotas, &Quantity::is_zero, &Quota::most)) return false;
    }
  }
  return !resource_groups.empty();
}

ResourceFlavor ResourceFlavor::read(const Value& object) {
  const Value& spec = object["spec"];
  return {.node_labels = read_labels(spec["nodeLabels"]),
          .taints = read_taints(spec["nodeTaints"]),
          .tolerations = read_tolerations(spec["tolerations"]),
          .topology = std::string(spec["topologyName"].text())};
}

Topology Topology::read(const Value& object) {
  Topology topology;
  for (const Value& level : object.at("spec.levels").items()) topology.levels.emplace_back(level["nodeLabel"].text());
  return topology;
}

AdmissionCheck AdmissionCheck::read(const Value& object) {
  const auto is_false = [](const Value& condition) { return lower(condition["status"].text()) == "false"; };
  return {.controller = std::string(object.at("spec.controllerName").text()),
          .parameters = std::string(object.at("spec.parameters.name").text()),
          .inactive = std::ranges::any_of(object.at("status.conditions").items(), is_false)};
}

ProvisioningRequestConfig ProvisioningRequestConfig::read(const Value& object) {
  return {.adds_nodes = !object.at("spec.provisioningClassName").text().starts_with("check-capacity."),
          .managed_resources = strings_of(object.at("spec.managedResources"))};
}

KueueSettings KueueSettings::read(const Value& configuration) {
  const Value& resources = configuration["resources"];
  KueueSettings settings{.excluded_prefixes = strings_of(resources["excludeResourcePrefixes"]),
                         .transformations = read_transformations(resources["transformations"]),
                         .ignores_undeclared = resources["quotaCheckStrategy"].string() == "IgnoreUndeclared",
                         .external_frameworks = strings_of(configuration.at("integrations.externalFrameworks")),
                         .manages_jobs_without_queue = configuration["manageJobsWithoutQueueName"].is_true()};
  for (const Value& transformation : resources["transformations"].items()) {
    if (transformation["strategy"].string() != "Replace") continue;
    settings.replaced_resources.emplace_back(transformation["input"].text());
  }
  for (const Value& mapping : resources["deviceClassMappings"].items()) {
    for (const std::string& name : strings_of(mapping["deviceClassNames"]))
      settings.device_class_mappings[name] = {std::string(mapping["name"].text()), mapping["sources"].size() == 0};
  }
  if (const Value& selector = configuration["managedJobsNamespaceSelector"]; selector.is_set()) {
    settings.managed_namespaces = read_label_selector(selector);
  } else if (const Value& own = configuration["namespace"]; own.is_set()) {
    settings.managed_namespaces.emplace().push_back({.key = std::string(keys::kNamespaceName),
                                                     .op = Operator::kNotIn,
                                                     .values = {"kube-system", std::string(own.text())}});
  }
  if (const Value& frameworks = configuration.at("integrations.frameworks"); frameworks.size() > 0) {
    settings.frameworks = strings_of(frameworks);
  }
  for (const Value& gate : configuration["featureGates"].members()) {
    settings.feature_gates.emplace(gate.key(), gate.is_true());
  }
  return settings;
}

}  // namespace usher
