#include "manifest/syntax/usual_keys.h"

#include <array>
#include <map>
#include <set>

#include "base/known_keys.h"
#include "base/names.h"
#include "base/quantity.h"
#include "base/text.h"

namespace usher::manifest {
namespace {

const std::map<std::string_view, std::set<const schema::Type*>>& types_under_keys() {
  static const auto table = [] {
    std::map<std::string_view, std::set<const schema::Type*>> types;
    for (const schema::Type& holder : schema::object_types()) {
      if (holder.field("apiVersion") != nullptr && holder.field("metadata") != nullptr) types[""].insert(&holder);
      for (const schema::Field& field : holder.fields) {
        const schema::Type* type = field.type->element != nullptr ? field.type->element : field.type;
        // The author names the entries of a map, such as a PyTorchJob's roles.
        if (type->shape == schema::Shape::kObject)
          types[field.type->shape == schema::Shape::kMap ? "*" : field.name].insert(type);
      }
    }
    return types;
  }();
  return table;
}

bool could_hold(const schema::Type& parent, std::string_view key, bool is_item) {
  if ((parent.shape == schema::Shape::kList) != is_item) return false;
  const schema::Type& type = is_item ? *parent.element : parent;
  if (key.empty()) return type.is_scalar();
  return type.shape == schema::Shape::kMap || type.field(key) != nullptr;
}

bool has_known_sort(std::string_view key, KnownKey::Sort sort) {
  const KnownKey* known = find_known_key(key);
  return known != nullptr && known->sort == sort;
}

}  // namespace

const std::set<const schema::Type*>& types_under(std::string_view key) {
  static const std::set<const schema::Type*> none;
  const auto found = types_under_keys().find(key);
  if (found != types_under_keys().end()) return found->second;
  return usual_field(key) != nullptr ? none : types_under_keys().at("*");
}

std::vector<std::string_view> possible_parents(std::string_view outer, std::string_view key, bool is_item) {
  std::set<std::string_view> parents;
  for (const schema::Type* holder : types_under(outer)) {
    for (const schema::Field& field : holder->fields) {
      // Only a RuntimeClass writes the overhead, which would take any resource.
      if (field.name != "overhead" && could_hold(*field.type, key, is_item)) parents.insert(field.name);
    }
  }
  return {parents.begin(), parents.end()};
}

bool holds_labels(std::string_view key) {
  return contains(std::array{"labels", "matchLabels", "nodeSelector", "nodeLabels", "selector"}, key);
}

bool holds_strings(std::string_view key) { return key == "annotations" || holds_labels(key); }

bool holds_free_text(std::string_view key) {
  constexpr std::array kFields{"args",     "arguments",   "command",        "description",   "entrypoint", "message",
                               "schedule", "javaOptions", "runtimeEnvYAML", "serveConfigV2", "value"};
  return contains(kFields, key);
}

bool is_rare_field(const schema::Type& holder, std::string_view key) {
  if (holder.name == "ObjectMeta") {
    return !contains(std::array{"name", "generateName", "namespace", "labels", "annotations"}, key);
  }
  if (holder.name == "PodSpec") {
    return contains(std::array{"ephemeralContainers", "overhead", "priority", "resources"}, key);
  }
  return key == "matchFields" || (holder.name == "Probe" && key == "terminationGracePeriodSeconds");
}

bool is_usually_an_annotation(std::string_view key) {
  constexpr std::array kMarks{"prometheus.io/",         "checksum/",         "ad.datadoghq.com/", "cni.cncf.io/",
                              "change-cause",           "description",       "safe-to-evict",     "gke-gcsfuse/",
                              "kubectl.kubernetes.io/", "networking.gke.io/"};
  return has_known_sort(key, KnownKey::Sort::kAnnotation) ||
         std::ranges::any_of(kMarks, [&](std::string_view mark) { return key.find(mark) != std::string_view::npos; });
}

bool is_usually_a_label(std::string_view key) {
  return has_known_sort(key, KnownKey::Sort::kLabel) || key.starts_with("app.kubernetes.io/") ||
         contains(std::array{"app", "tier", "team", "role", "component", "version", "k8s-app"}, key);
}

bool is_usually_a_node_label(std::string_view key) {
  constexpr std::array kMarks{"node", "pool",   "gpu",      "tpu",      "accelerator", "instance",      "disk",
                              "zone", "region", "hostname", "topology", "spot",        "capacity-type", "karpenter",
                              "gke-", "eks.",   "azure",    "/arch",    "/os",         "nvidia.com/"};
  return find_known_key(key) == nullptr &&
         std::ranges::any_of(kMarks, [&](std::string_view mark) { return key.find(mark) != std::string_view::npos; });
}

bool is_foreign_to(std::string_view map, std::string_view key, std::string_view value) {
  const bool is_spelt_as_field = std::ranges::all_of(key, is_letter_or_digit) && lower(key) != key;
  if (map != "nodeSelector") return is_spelt_as_field && usual_field(key) != nullptr;
  if (looks_like_resource(key) && Quantity::parse(value)) return true;
  if (contains(std::array{"pool", "role", "type", "group"}, key)) return false;
  return is_spelt_as_field || usual_field(key) != nullptr || is_usually_an_annotation(key);
}

}  // namespace usher::manifest
