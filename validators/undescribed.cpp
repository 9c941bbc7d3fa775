#include "validators/undescribed.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "diagnostic/remedy_builder.h"
#include "schema/mismatch.h"
#include "schema/schema.h"
#include "validators/decide.h"
#include "workload/read_kind.h"

namespace usher::validators {
namespace {

constexpr std::size_t kMostGuessedSites = 32;
// Under these, a policy engine has parts of pods, with marks of its own.
constexpr std::string_view kKeysOfPatterns[] = {"pattern", "anyPattern", "patchStrategicMerge"};

// A policy engine's patterns have this shape too, but with names such as "*".
bool looks_like_pod_spec(const Value& map) {
  const auto is_container = [](const Value& item) {
    return item.is_object() && item["name"].text().find_first_of("*?") == std::string_view::npos;
  };
  const auto has_image = [](const Value& item) {
    const std::string_view image = item["image"].string();
    return !image.empty() && image.find_first_of("*!|") == std::string_view::npos;
  };
  return std::ranges::all_of(map["containers"].items(), is_container) &&
         std::ranges::any_of(map["containers"].items(), has_image);
}

// Whether the kind takes Kubernetes' pod template as it is, with no fields of its own and no names left to itself.
bool is_in_plain_template(const Value& spec, const schema::Type& pod_spec) {
  const auto is_known = [&](const Value& entry) {
    return pod_spec.field(entry.key()) != nullptr || schema::nearest_field(entry.key(), pod_spec) != nullptr;
  };
  const auto has_name = [](const Value& container) { return container["name"].is_set(); };
  return spec.key() == "spec" && std::ranges::all_of(spec.members(), is_known) &&
         std::ranges::all_of(spec["containers"].items(), has_name);
}

// Whether the kind has a type of its own for containers, in which a field such as `command` can mean something else.
bool has_own_containers(const Value& spec, bool is_top_spec) {
  // A field of the pod or of `resources` may have slipped into the container, and any field may be misspelt.
  const auto is_foreign = [](const Value& entry) {
    const schema::Type& container = schema::type_named("Container");
    const std::array meant{schema::nearest_field(entry.key(), container),
                           schema::type_named("PodSpec").field(entry.key()),
                           container.field("resources")->type->field(entry.key())};
    const auto fits = [&](const schema::Field* field) { return field != nullptr && has_shape(entry, *field->type); };
    return container.field(entry.key()) == nullptr && std::ranges::none_of(meant, fits);
  };
  return std::ranges::any_of(spec["containers"].items(), [&](const Value& container) {
    return (is_top_spec && !container["name"].is_set()) || std::ranges::any_of(container.members(), is_foreign);
  });
}

// Kinds write their fields in lower camel case, so a key such as Worker is the user's name for a role.
std::string step_for(const Value& field) {
  if (field.parent()->is_array()) return "[]";
  const bool is_field =
      !field.key().empty() && field.key()[0] >= 'a' && std::ranges::all_of(field.key(), is_letter_or_digit);
  return is_field ? '.' + std::string(field.key()) : ".*";
}

bool has_template_named(const Value& value, std::string_view name) {
  if (value.at("spec.accessModes").exists()) return value.at("metadata.name").text() == name;
  return std::ranges::any_of(value.is_array() ? value.items() : value.members(),
                             [&](const Value& child) { return has_template_named(child, name); });
}

class ShapeFinder {
 public:
  ShapeFinder(const Value& object, bool with_counts) : object_(object), with_counts_(with_counts) {
    for (const Value& field : object.members()) {
      if (field.key() != "status" && field.key() != "metadata") search(field);
    }
  }

  std::set<std::string> found;

 private:
  void search(const Value& value) {
    if (found.size() == kMostGuessedSites || contains(kKeysOfPatterns, value.key())) return;
    if (looks_like_pod_spec(value)) return describe(value);
    for (const Value& child : value.is_array() ? value.items() : value.members()) search(child);
  }

  std::string path_to(const Value& value) const {
    std::string path;
    for (const Value* place = &value; place != &object_; place = place->parent()) path.insert(0, step_for(*place));
    return json_string(path.empty() ? "." : path.substr(1));
  }

  void describe(const Value& spec) {
    const schema::Type& pod_spec = schema::type_named("PodSpec");
    const Value& holder = *spec.parent();
    if (&holder == &object_ || !is_in_plain_template(spec, pod_spec)) {
      std::vector<std::string_view> fields;
      for (const Value& entry : spec.members()) {
        // Beside the containers, `resources` is more often the kind's own field than a pod's.
        // So is a map in place of a name.
        const schema::Field* field = pod_spec.field(entry.key());
        if (field != nullptr && !(field->type->is_scalar() && entry.is_object()) && entry.key() != "containers" &&
            entry.key() != "resources") {
          fields.push_back(entry.key());
        }
      }
      const std::string own = fields.empty() ? "" : fmt::format("{{from: ., fields: [{}]}}, ", fmt::join(fields, ", "));
      const std::string_view taken =
          has_own_containers(spec, &holder == &object_) ? ", fields: [image, resources]" : "";
      found.insert(
          fmt::format(R"({{at: {}, unknown: [fields], build: [{}{{from: "containers[]", to: containers{}}}]}})",
                      path_to(spec), own, taken));
      return;
    }
    const Value& role = *holder.parent();
    const bool has_count = with_counts_ && role["replicas"].integer() && step_for(holder) != ".*";
    found.insert(has_count ? fmt::format("{{at: {}, template: {}, count: replicas}}", path_to(role), holder.key())
                           : fmt::format("{{template: {}}}", path_to(holder)));
  }

  const Value& object_;
  bool with_counts_;
};

}  // namespace

std::set<std::string> pod_sets_by_shape(const Value& object, bool with_counts) {
  const std::string_view group = group_of(object["apiVersion"].string());
  const bool can_be_named = (group.empty() || dns_subdomain_error(group).empty()) && object["apiVersion"].is_string() &&
                            dns1035_label_error(lower(object["kind"].string())).empty();
  return can_be_named ? ShapeFinder(object, with_counts).found : std::set<std::string>();
}

std::string kind_entry(std::string_view group, std::string_view kind, const std::set<std::string>& pod_sets) {
  return fmt::format("  - group: {}\n    kind: {}\n    podSets:\n      - {}\n",
                     json_string(group.empty() ? "core" : group), json_string(kind), fmt::join(pod_sets, "\n      - "));
}

void judge_by_shape(const Request& request, const Context& context, Decision& decision) {
  const Value& object = *request.object;
  const std::set<std::string> pod_sets = pod_sets_by_shape(object, false);
  if (pod_sets.empty()) return;
  Kind kind = read_kind(kind_entry(group_of(object["apiVersion"].text()), object["kind"].text(), pod_sets));
  kind.is_run_by_others = kind.pods_admitted_alone = true;
  Request as_workload = request;
  as_workload.kind = &kind;
  // Its controller may have parameters of any syntax.
  as_workload.has_placeholders = true;
  std::vector<Finding> findings = decide(as_workload, context).findings;
  // As a StatefulSet's does, its controller may make a volume of each claim template.
  std::erase_if(findings, [&](const Finding& finding) {
    const Value& field = finding.path.find(object);
    return field.key() == "name" && has_template_named(object["spec"], field.text());
  });
  if (findings.empty()) return;
  findings.front().hint +=
      "\n(usher found these pods by their shape; `usher rules --kinds FILE` prints a description "
      "of the kind for your policy)";
  for (Finding& finding : findings) {
    finding.severity = Severity::kWarning;
    for (Remedy& remedy : finding.remedies) remedy.sure = false;
    decision.findings.push_back(std::move(finding));
  }
  decision.verdict = std::max(decision.verdict, Verdict::kWarn);
}

}  // namespace usher::validators
