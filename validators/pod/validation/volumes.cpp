// Volumes and their mounts.
#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"

namespace usher::validators {
namespace {

// Without a source, a volume is an emptyDir.
void validate_volume(const Value& volume, const Validation& validation) {
  static const schema::Type& type = schema::type_named("Volume");
  const Value* first = nullptr;
  for (const Value& source : volume.members()) {
    if (!source.is_object() || type.field(source.key()) == nullptr) continue;
    if (first != nullptr)
      return validation.forbid(
          source, fmt::format("a volume has both {} and {}, and may have only one source", first->key(), source.key()));
    first = &source;
  }
  if (const Value& limit = volume["emptyDir"]["sizeLimit"]; limit.text().starts_with('-'))
    validation.forbid(limit, "sizeLimit is below zero");
  if (volume["ephemeral"].is_object() && !volume["ephemeral"]["volumeClaimTemplate"].is_set()) {
    validation.demand(volume["ephemeral"], "volumeClaimTemplate", "an ephemeral volume needs a volumeClaimTemplate",
                      "add it, with the claim's spec");
  }
}

void validate_mount(const Value& mount, const Validation& validation) {
  if (!mount["subPath"].text().empty() && !mount["subPathExpr"].text().empty()) {
    validation.forbid(mount["subPathExpr"], "a mount has both subPath and subPathExpr, and may have only one");
  }
  const Value& recursive = mount["recursiveReadOnly"];
  if ((recursive.text() == "Enabled" || recursive.text() == "IfPossible") && !mount["readOnly"].is_true()) {
    validation.forbid(recursive, "recursiveReadOnly needs readOnly: true");
  }
}

void validate_claim_spec(const Value& spec, const Validation& validation) {
  if (spec["accessModes"].size() == 0 && !spec["accessModes"].is_string()) {
    validation.report.write_json(validation.demand(spec, "accessModes", "a claim needs accessModes"),
                                 R"(["ReadWriteOnce"])");
  }
  const Value& storage = spec["resources"]["requests"]["storage"];
  if (!storage.is_set() || storage.text().starts_with('-') || Quantity::parse(storage.text()) == Quantity()) {
    validation.demand(spec, "resources", "a claim must request some storage",
                      "write resources: {requests: {storage: SIZE}}");
  }
}

constexpr auto kVolumeChecks = std::to_array<TypeCheck>({
    {"Volume", validate_volume},
    {"VolumeMount", validate_mount},
    {"PersistentVolumeClaimTemplate",
     [](const Value& value, const Validation& validation) {
       if (value["spec"].is_object()) validate_claim_spec(value["spec"], validation);
     }},
    {"DownwardAPIVolumeFile",
     [](const Value& value, const Validation& validation) {
       validation.one_of(value, "a downward API file", {"fieldRef", "resourceFieldRef"});
     }},
    {"VolumeProjection",
     [](const Value& value, const Validation& validation) {
       if (value.size() > 1 && std::ranges::count_if(value.members(), &Value::is_set) > 1) {
         validation.refuse(value, "a projected source may have only one type", "start another item with \"- \"");
       }
     }},
});

}  // namespace

std::span<const TypeCheck> volume_checks() { return kVolumeChecks; }

void report_mounts_without_volume(const Value& spec, const Validation& validation, Severity severity) {
  std::optional<std::vector<std::string_view>> names;
  for_each_container(spec, [&](const Value& container) {
    for (const Value* list : {&container["volumeMounts"], &container["volumeDevices"]}) {
      for (const Value& mount : list->items()) {
        if (!names) names = volume_names(spec, validation.pods);
        if (validation.refers_to(mount["name"], *names, "volume", severity)) continue;
        validation.report
            .remedy(fmt::format("add it under the pod's volumes; for scratch space, - {{name: {}, emptyDir: {{}}}}",
                                quote(mount["name"].text())))
            .append_json({spec, "volumes"},
                         fmt::format(R"({{"name":{},"emptyDir":{{}}}})", json_string(mount["name"].text())));
      }
    }
  });
}

}  // namespace usher::validators
