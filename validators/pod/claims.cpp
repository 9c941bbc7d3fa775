#include "validators/pod/claims.h"

#include "validators/reference.h"
#include "validators/rule_kit.h"
#include "view/volumes.h"

namespace usher::validators {
namespace {

constexpr std::string_view kClaimWaits = "so the pods wait until it exists";

// A class that no StorageClass defines still pairs a claim with a volume that was made by hand.
bool has_no_volume_of(const Subject& subject, std::string_view storage_class) {
  const auto volumes = subject.known<PersistentVolume>();
  return (volumes || !subject.cluster.live) && std::ranges::none_of(volumes.all(), [&](const auto& volume) {
           return volume.second->storage_class == storage_class;
         });
}

// An empty name stands for the cluster's default class.
bool nothing_provides(const Subject& subject, std::string_view storage_class) {
  const auto classes = subject.known<StorageClass>();
  const auto may_be_default = [](const auto& entry) { return entry.second->may_be_default; };
  return (storage_class.empty() ? classes && std::ranges::none_of(classes.all(), may_be_default)
                                : classes.lacks(storage_class)) &&
         has_no_volume_of(subject, storage_class);
}

std::string classes_hint(const Subject& subject, std::string_view start) {
  const std::vector<std::string_view> names = subject.known<StorageClass>().names();
  return names.empty() ? "ask an administrator for a StorageClass"
                       : fmt::format("{} one of: {}", start, list_of(names));
}

void check_claim_template(const Subject& subject, const Value& claim, std::string_view name, Report& report) {
  const Value& spec = claim["spec"];
  const Value& storage_class = spec["storageClassName"];
  const bool is_named_elsewhere = spec["volumeName"].is_set() ||
                                  claim.at("metadata.annotations")["volume.beta.kubernetes.io/storage-class"].exists();
  if (!spec.is_object() || is_named_elsewhere || !nothing_provides(subject, storage_class.string())) return;
  if (report_if_missing<StorageClass>(subject, storage_class, Severity::kWarning, kClaimWaits, report)) return;
  report
      .warning(subject.workload.path_of(spec).child("storageClassName"),
               fmt::format("the claim {} cannot bind: it names no StorageClass, none is the default, and no volume is "
                           "without a class",
                           quote(name)),
               classes_hint(subject, "write as storageClassName"))
      .is_about_omission = true;
}

void check_named_claim(const Subject& subject, const Value& name, Report& report) {
  if (!name.is_string() ||
      report_if_missing<PersistentVolumeClaim>(subject, name, Severity::kWarning, kClaimWaits, report))
    return;
  const PersistentVolumeClaim* claim = subject.known<PersistentVolumeClaim>().find(name.text());
  if (claim == nullptr || !claim->volume.empty() || !nothing_provides(subject, claim->storage_class)) return;
  report.warning(name,
                 fmt::format("the claim {} cannot bind, since the cluster has no {}", quote(name.text()),
                             claim->storage_class.empty() ? "default StorageClass"
                                                          : "StorageClass " + quote(claim->storage_class)),
                 classes_hint(subject, "create the claim again with"));
}

}  // namespace

void check_claims(const Subject& subject, const PodSet& pods, Report& report) {
  for (const Value& volume : (*pods.spec)["volumes"].items()) {
    // A controller replaces the volume that has the name of one of its claim templates.
    if (contains(pods.added_volumes, volume["name"].text())) continue;
    check_claim_template(subject, volume["ephemeral"]["volumeClaimTemplate"], volume["name"].text(), report);
    check_named_claim(subject, volume["persistentVolumeClaim"]["claimName"], report);
  }
  for (const Value& claim : (*pods.role)["volumeClaimTemplates"].items()) {
    const std::string_view name = claim.at("metadata.name").text();
    // A claim that exists is used in place of the template.
    const std::string first = fmt::format("{}-{}-0", name, subject.workload.name);
    if (subject.known<PersistentVolumeClaim>().find(first) == nullptr)
      check_claim_template(subject, claim, name, report);
  }
}

}  // namespace usher::validators
