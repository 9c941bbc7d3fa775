#include "validators/structure/strays.h"
#include "base/known_keys.h"
#include "base/names.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

bool is_string_map_name(std::string_view key) {
  return key == "labels" || key == "annotations" || key == "nodeSelector";
}

// A map of strings would take a field that has strayed, too.
bool is_field_elsewhere(std::string_view key) {
  return schema::usual_field(key) != nullptr && !contains(std::array{"role", "type", "group", "version", "pool"}, key);
}

Finding& report_move(const Value& entry, std::string message, const FieldPath& destination, bool evident,
                     Report& report) {
  Finding& finding = report.error(entry, std::move(message), "move it under " + destination.text());
  finding.at_key = true;
  report.remedy(finding.hint).move(entry, destination).sure(evident);
  return finding;
}

// `above` is the string map that the entry follows with nothing but other strays between.
void report_stray_entry(const Subject& subject, const Value& entry, const Value* above, Report& report) {
  const Value& holder = *entry.parent();
  if (holder.key() != "metadata" && looks_like_resource(entry.key()) && Quantity::parse(entry.text())) {
    const FieldPath container = subject.workload.path_of(holder).child("containers").item(0);
    report_move(entry, fmt::format("{} is a resource, and nothing reads it here", quote(entry.key())),
                container.child("resources").child("limits"), false, report);
    return;
  }
  const KnownKey* known = holder.key() == "metadata" ? find_known_key(entry.key()) : nullptr;
  std::string_view map = holder.key() == "metadata" ? "annotations" : "nodeSelector";
  if (above != nullptr) map = above->key();
  const bool sort_is_known = known != nullptr && known->sort != KnownKey::Sort::kEither;
  if (sort_is_known) map = known->sort == KnownKey::Sort::kLabel ? "labels" : "annotations";

  // After a map that has entries, a plain word may as well be a field that usher has not heard of.
  const bool looks_like_key = entry.key().find_first_of("/.-_") != std::string_view::npos;
  const bool evident = sort_is_known || (above != nullptr && (looks_like_key || !above->is_set()));
  Finding& finding = report_move(
      entry,
      above != nullptr
          ? fmt::format("{} stands level with \"{}:\", so it is no entry of it", quote(entry.key()), above->key())
          : fmt::format("{} stands directly under \"{}:\", where nothing reads it", quote(entry.key()), holder.key()),
      subject.workload.path_of(holder).child(map), evident, report);
  finding.hint =
      fmt::format("indent it under \"{}:\", as in\n{}:\n  {}", map, map, entry_line(entry.key(), entry.text()));
  if (!looks_like_key && !evident && holder.key() != "metadata") finding.severity = Severity::kWarning;
}

void report_stray_entries(const Subject& subject, const Value& holder, const schema::Type& type, Report& report) {
  const Value* above = nullptr;
  for (const Value& entry : holder.members()) {
    const bool looks_like_key =
        std::ranges::any_of(entry.key(), [](char c) { return c == '/' || c == '.' || c == ':'; });
    // What reaches a webhook has passed the schema: a plain word is a field, however new.
    if (!looks_like_key && subject.door != Door::kFile) continue;
    if (type.field(entry.key()) != nullptr) {
      above = is_string_map_name(entry.key()) && (entry.is_object() || !entry.is_set()) ? &entry : nullptr;
    } else if (looks_like_key || (above != nullptr && !entry.is_object() && !entry.is_array() &&
                                  !is_field_elsewhere(entry.key()) && nearest_field(entry.key(), type) == nullptr)) {
      report_stray_entry(subject, entry, above, report);
    } else {
      above = nullptr;
    }
  }
}

void report_stray_map(const Subject& subject, const Value& holder, const StringMap& proper, Report& report) {
  const Value& map = holder[proper.name];
  if (!map.is_object() || map.size() == 0) return;
  const FieldPath destination = subject.workload.path_of(*proper.base).child(proper.via);
  report_move(map, fmt::format("\"{}:\" belongs in the pod's {}, and nothing reads it here", proper.name, proper.via),
              destination, !proper.node->exists(), report);
}

// A map's own line, indented as far as the entries of the map before it, turns its entries into that one's.
void report_swallowed_map(const StringMap& outer, const StringMap& swallowed, Report& report) {
  const Value& line = (*outer.node)[swallowed.name];
  if (line.type() != Type::kNull || swallowed.node->exists()) return;
  report
      .warning(line,
               fmt::format("\"{}:\" is indented like an entry of \"{}:\", so what follows it is read as {}",
                           swallowed.name, outer.name, outer.name),
               fmt::format("indent it level with \"{}:\"", outer.name))
      .at_key = true;
}

void report_stray_maps(const Subject& subject, const PodSet& pods, Report& report) {
  for (const Value* holder : {pods.pod_template, pods.spec}) {
    report_stray_map(subject, *holder, pods.metadata.labels, report);
    report_stray_map(subject, *holder, pods.metadata.annotations, report);
  }
  report_stray_map(subject, *pods.pod_template, pods.node_selector, report);
  report_stray_map(subject, (*pods.pod_template)["metadata"], pods.node_selector, report);
  // In a Job's or Deployment's own spec. Other kinds may have a field of this name.
  const Value* outer_spec = pods.pod_template->parent();
  if (outer_spec != nullptr && subject.workload.kind->validation != ValidatedWhen::kWithThePod) {
    report_stray_map(subject, *outer_spec, pods.node_selector, report);
  }
}

}  // namespace

void report_strays(const Subject& subject, Report& report) {
  static const schema::Type& metadata_type = schema::type_named("ObjectMeta");
  static const schema::Type& pod_spec_type = schema::type_named("PodSpec");
  for (const Metadata* metadata : subject.all_metadata()) {
    report_stray_entries(subject, (*metadata->labels.base)["metadata"], metadata_type, report);
    report_swallowed_map(metadata->labels, metadata->annotations, report);
    report_swallowed_map(metadata->annotations, metadata->labels, report);
  }
  for (const PodSet& pods : subject.workload.pod_sets) {
    report_stray_entries(subject, *pods.spec, pod_spec_type, report);
    const bool is_pod_template =
        pods.is_whole_template && !pods.is_built() && !subject.workload.kind->operator_may_complete_pods;
    if (is_pod_template && subject.door == Door::kFile) report_stray_maps(subject, pods, report);
  }
}

}  // namespace usher::validators
