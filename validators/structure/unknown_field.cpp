#include "base/names.h"
#include "validators/rule_kit.h"
#include "workload/built_pod_set.h"

namespace usher::validators {
namespace {

using schema::Mismatch;

// The pod set whose recipe has put the entry into its spec, or null.
const PodSet* pods_built_around(const Value& entry, const Workload& workload) {
  for (const PodSet& pods : workload.pod_sets) {
    if (pods.site != nullptr && pods.site->recipe != nullptr && entry.is_within(*pods.spec)) return &pods;
  }
  return nullptr;
}

// The maps, one or two levels from the entry's own, that have a field of its name and shape.
std::vector<FieldPath> homes_of(const Subject& subject, const Mismatch& mismatch) {
  const Value& entry = *mismatch.value;
  const auto takes_it = [&](const schema::Type* type) {
    const schema::Field* field = type == nullptr ? nullptr : type->field(entry.key());
    return field != nullptr && (!entry.is_set() || has_shape(entry, *field->type));
  };
  std::vector<FieldPath> homes;
  const FieldPath own = subject.workload.path_of(*entry.parent());
  for (const schema::Field& field : mismatch.holder->fields) {
    const schema::Field* spec = field.type->field("spec");
    if (takes_it(field.type)) {
      homes.push_back(own.child(field.name));
    } else if (spec != nullptr && takes_it(spec->type)) {
      homes.push_back(own.child(field.name).child("spec"));
    }
  }
  if (mismatch.holder->field("limits") != nullptr && looks_like_resource(entry.key()))
    homes.push_back(own.child("limits"));
  // Of the many kinds of volume or probe, one that is there already is the likely home.
  std::ranges::stable_partition(homes, [&](const auto& home) { return home.find(*subject.workload.object).exists(); });
  if (!takes_it(mismatch.outer)) return homes;
  const PodSet* built = mismatch.outer->name == "PodSpec" ? pods_built_around(entry, subject.workload) : nullptr;
  if (built == nullptr) {
    const bool is_in_list = !own.steps().empty() && own.last_key().empty();
    homes.insert(homes.begin(), is_in_list ? own.parent().parent() : own.parent());
  } else if (const Value& source = source_of_spec_field(subject.workload, *built, entry.key()); source.exists()) {
    // What is written around a built pod's container is no pod spec.
    homes.insert(homes.begin(), subject.workload.path_of(source));
  }
  return homes;
}

bool belongs_to_containers(const Mismatch& mismatch) {
  return mismatch.holder->name == "PodSpec" && schema::type_named("Container").field(mismatch.value->key()) != nullptr;
}

void report_unknown_field(const Subject& subject, const Mismatch& mismatch, Report& report) {
  const Value& entry = *mismatch.value;
  // Past the API server, this is a part in which the installed CRD keeps any field.
  const bool may_be_newer = subject.is_accepted_by_api_server();
  const schema::Field* meant = nearest_field(entry.key(), *mismatch.holder);
  if (meant != nullptr && (*entry.parent())[meant->name].exists()) meant = nullptr;
  // A field such as serveConfigV2 took the place of one that an older operator still reads.
  if (meant != nullptr && meant->name == std::string(entry.key()) + "V2") meant = nullptr;
  std::vector<FieldPath> homes = homes_of(subject, mismatch);
  if (belongs_to_containers(mismatch))
    homes.push_back(subject.workload.path_of(*entry.parent()).child("containers").item(0));

  // A volume's secret and claim have no "name", and the volume has its own.
  for (const std::string_view key : {"secretName", "claimName"}) {
    const schema::Field* field = entry.key() == "name" ? mismatch.holder->field(key) : nullptr;
    if (field == nullptr || (*entry.parent())[key].exists()) continue;
    meant = field;
    homes.clear();
  }

  const std::string name = quote(entry.key());
  if (meant != nullptr && (homes.empty() || lower(entry.key()) == lower(meant->name))) {
    report.error(entry, fmt::format("there is no field {} here: it looks like a typo for \"{}\"", name, meant->name))
        .at_key = true;
    report.remedy(fmt::format("write {}", meant->name))
        .rename(entry, meant->name)
        .sure(has_shape(entry, *meant->type) && entry.key().size() > 5);
  } else if (!homes.empty()) {
    report
        .add(error_if(!may_be_newer), entry,
             fmt::format("{} is a field of {}, and nothing reads it here", name,
                         homes[0].steps().empty() ? "the object itself" : printable(homes[0].text())),
             {})
        .at_key = true;
    for (const FieldPath& home : std::span(homes).first(std::min<std::size_t>(homes.size(), 2))) {
      report.remedy(home.steps().empty() ? "move it to the top level" : "move it under " + printable(home.text()))
          .move(entry, home);
    }
  } else if (mismatch.source == schema::Source::kCluster) {
    report
        .error(entry, fmt::format("the cluster's CRD has no field {} here", name),
               "remove it, or ask an administrator for a release of the operator that has it")
        .at_key = true;
  } else if (!may_be_newer) {
    // No version of any kind will have a field with a space or a slash in its name.
    const bool could_be_a_field = std::ranges::all_of(entry.key(), is_letter_or_digit);
    report
        .add(error_if(!could_be_a_field), entry,
             fmt::format("usher knows no field {} here{}", name,
                         could_be_a_field && mismatch.source != schema::Source::kOpen
                             ? "; kubectl refuses it, unless it is newer than usher"
                             : ""),
             "remove it, or check its indentation")
        .at_key = true;
  }
}

void check_unknown_field(const Subject& subject, Report& report) {
  for (const Mismatch& mismatch : subject.mismatches()) {
    if (mismatch.kind != Mismatch::Kind::kUnknownField) continue;
    // kustomize reads its own directives.
    if (subject.is_partial && mismatch.value->key().starts_with('$')) continue;
    report_unknown_field(subject, mismatch, report);
  }
  // `kubectl create --dry-run` writes this null, and a Job takes it.
  if (subject.workload.kind->validation != ValidatedWhen::kWithItsChild || subject.door != Door::kFile) return;
  for (const Metadata* metadata : subject.all_metadata()) {
    const Value& timestamp = (*metadata->labels.base)["metadata"]["creationTimestamp"];
    if (metadata == &subject.workload.metadata || !timestamp.exists()) continue;
    report
        .error(timestamp, fmt::format("a Job's template may have creationTimestamp, but a {}'s CRD has no such field",
                                      subject.workload.kind->name))
        .at_key = true;
    report.remove(timestamp);
  }
}

}  // namespace

extern constinit const Rule kUnknownFieldRule{
    .id = "structure/unknown-field",
    .judges = Judges::kAnyObject,
    .is_about_form = true,
    .is_general = true,
    .summary = "The kind's schema has no such field.",
    .explanation =
        "kubectl refuses an unknown field, and other clients drop it in silence. It is an error if it is a near miss "
        "of a known field, or is known one level up or down. Any other field may be newer than usher, and gets a "
        "warning, unless the cluster's CRD is known and lacks it. The webhook objects only where the CRD takes any "
        "field.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - {name: main, image: trainer, workDir: /data, imagePullpolicy: Always}
+    - {name: main, image: trainer, workingDir: /data, imagePullPolicy: Always}
)"},
    .check = check_unknown_field,
};

}  // namespace usher::validators
