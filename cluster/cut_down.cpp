#include "cluster/cut_down.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "cluster/gunzip.h"
#include "cluster/records.h"
#include "kube/base64.h"
#include "manifest/objects.h"
#include "model/keys.h"
#include "model/text.h"

namespace usher::cluster {
namespace {

using model::Document;
using model::Type;
using model::Value;

struct Field {
  std::string_view name;
  std::vector<Field> inner;     // of the map, or of each item of the list; none keeps all
  std::string_view items_type;  // keeps only the items of this `type`
};
using Fields = std::vector<Field>;

PerCollection<Fields> make_field_table() {
  const Field name{"name"};
  const Field named{"metadata", {name}};
  const Fields taint{{"key"}, {"value"}, {"effect"}};
  const Fields condition{{"type"}, {"status"}};
  PerCollection<Fields> table;
  table[Collection::kLocalQueues] = {{"metadata", {name, {"namespace"}}}, {"spec", {{"clusterQueue"}, {"stopPolicy"}}}};
  table[Collection::kClusterQueues] = {named,
                                       {"spec",
                                        {{"cohortName"},
                                         {"cohort"},
                                         {"namespaceSelector"},
                                         {"stopPolicy"},
                                         {"admissionChecks"},
                                         {"admissionChecksStrategy"},
                                         {"resourceGroups"}}}};
  table[Collection::kCohorts] = {named, {"spec", {{"parentName"}, {"parent"}, {"resourceGroups"}}}};
  table[Collection::kFlavors] = {named,
                                 {"spec", {{"nodeLabels"}, {"nodeTaints", taint}, {"tolerations"}, {"topologyName"}}}};
  table[Collection::kTopologies] = {named, {"spec", {Field{"levels"}}}};
  table[Collection::kAdmissionChecks] = {
      named, {"spec", {Field{"controllerName"}}}, {"status", {Field{"conditions", condition, "Active"}}}};
  table[Collection::kNamespaces] = {
      {"metadata",
       {name,
        {"labels"},
        {"annotations",
         {{"yunikorn.apache.org/parentqueue"}, {model::keys::kYuniKornEnabled}, {model::keys::kVolcanoQueue}}}}}};
  table[Collection::kLimitRanges] = {
      {"metadata", {name, {"namespace"}}},
      {"spec", {{"limits", {{"type"}, {"defaultRequest"}, {"default"}, {"max"}, {"min"}}, "Container"}}}};
  table[Collection::kNodes] = {{"metadata", {name, {"labels"}}},
                               {"spec", {{"unschedulable"}, {"taints", taint}}},
                               {"status", {{"allocatable"}, {"conditions", condition, "Ready"}}}};
  table[Collection::kVolcanoQueues] = {
      named, {"spec", {{"parent"}, {"guarantee"}, {"deserved"}, {"capability"}}}, {"status", {Field{"state"}}}};
  table[Collection::kKueueConfig] = {{"namespace"},
                                     {"managedJobsNamespaceSelector"},
                                     {"manageJobsWithoutQueueName"},
                                     {"featureGates"},
                                     {"integrations", {{"frameworks"}, {"externalFrameworks"}}},
                                     {"resources",
                                      {{"quotaCheckStrategy"},
                                       {"excludeResourcePrefixes"},
                                       {"transformations", {{"input"}, {"strategy"}}},
                                       {"deviceClassMappings", {name}}}}};
  table[Collection::kYuniKornDefaults] = {named};
  table[Collection::kYuniKornConfigs] = {named};
  return table;
}

void copy_fields(Document& out, Value& target, const Value& source, const Fields& fields) {
  for (const Field& field : fields) {
    const Value& value = source[field.name];
    if (!value.is_set()) continue;
    if (field.inner.empty()) {
      out.copy(&target, field.name, value);
    } else if (value.is_array()) {
      Value& list = out.add(&target, field.name, Type::kArray);
      for (const Value& item : value.items()) {
        if (!field.items_type.empty() && item["type"].string() != field.items_type) continue;
        copy_fields(out, out.add(&list, {}, Type::kObject), item, field.inner);
      }
    } else {
      copy_fields(out, out.add(&target, field.name, Type::kObject), value, field.inner);
    }
  }
}

Value& copy_object(Document& out, Collection collection, const Value& object) {
  static const PerCollection<Fields> table = make_field_table();
  Value& root = out.add(nullptr, {}, Type::kObject);
  copy_fields(out, root, object, table[collection]);
  return root;
}

bool yunikorn_reads(std::string_view key) {
  return key == kPolicyGroupKey || key == kProcessNamespacesKey || key == kBypassNamespacesKey ||
         key.ends_with(".yaml");
}

void copy_yunikorn_data(Document& out, Value& root, const Value& config_map) {
  std::map<std::string_view, std::string> entries;
  for (const Value& entry : config_map["data"].members()) {
    if (yunikorn_reads(entry.key())) entries[entry.key()] = entry.text();
  }
  for (const Value& entry : config_map["binaryData"].members()) {
    const std::string_view key = entry.key().substr(0, entry.key().rfind('.'));
    if (model::lower(entry.key().substr(key.size())) != ".gz" || !yunikorn_reads(key)) continue;
    try {
      entries[key] = gunzip(kube::decode_base64(entry.string()));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot read {} of ConfigMap {}: {}", model::quote(entry.key()),
                                           config_map.at("metadata.name").string(), error.what()));
    }
  }
  Value& data = out.add(&root, "data", Type::kObject);
  for (const auto& [key, text] : entries) out.add(&data, out.keep(key), Type::kString, out.keep(text));
}

void copy_kueue_config(Document& out, const Value& config_map) {
  const std::string place = fmt::format("{} of ConfigMap {}", kKueueConfigKey, config_map.at("metadata.name").string());
  manifest::for_each_object(config_map["data"][kKueueConfigKey].string(), place, [&](const Value& configuration) {
    if (!out.root().exists()) copy_object(out, Collection::kKueueConfig, configuration);
  });
  if (!out.root().exists()) throw std::runtime_error(fmt::format("{} is absent or empty", place));
}

}  // namespace

Document cut_down(Collection collection, const Value& object) {
  Document out;
  if (collection == Collection::kKueueConfig && object["kind"].string() != "Configuration") {
    copy_kueue_config(out, object);
    return out;
  }
  Value& root = copy_object(out, collection, object);
  if (collection == Collection::kYuniKornDefaults || collection == Collection::kYuniKornConfigs) {
    copy_yunikorn_data(out, root, object);
  }
  return out;
}

}  // namespace usher::cluster
