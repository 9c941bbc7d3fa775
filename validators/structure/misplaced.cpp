#include <map>

#include "base/known_keys.h"
#include "diagnostic/rule_ids.h"
#include "validators/rule_kit.h"
#include "validators/structure/strays.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

using KeyPlace = KnownKey::Place;
using MetadataLevel = Metadata::Level;

// Whether the key's reader looks at this level of this kind.
bool is_read_at(const KnownKey& known, MetadataLevel level, const Kind& kind) {
  if (level == MetadataLevel::kObjectAndPod) return true;
  const bool on_object = level == MetadataLevel::kObject;
  const bool on_pod = level == MetadataLevel::kPod;
  switch (known.place) {
    case KeyPlace::kPod:
      return on_pod || (on_object && (kind.passes_on_keys_of == known.reader ||
                                      (kind.passes_on_keys_of == "*" && known.sort != KnownKey::Sort::kAnnotation)));
    case KeyPlace::kObjectOrPod: return on_object || on_pod;
    case KeyPlace::kObject:
      return on_object || (!on_pod && kind.queue_site == QueueSite::kJobTemplate && known.key != keys::kIgnore);
    case KeyPlace::kAnywhere: return true;
    case KeyPlace::kQueuedObject: break;
  }
  // Kueue may admit a wrapped object, or the pods of a kind that it does not know, by themselves.
  if (kind.custom || kind.wraps_objects()) return true;
  switch (kind.queue_site) {
    case QueueSite::kObject: return on_object;
    case QueueSite::kObjectOrTemplate: return true;
    case QueueSite::kJobTemplate: return level == MetadataLevel::kJobTemplate;
    case QueueSite::kTemplate:
    case QueueSite::kNowhere: break;
  }
  return on_pod;
}

const StringMap& proper_map(const KnownKey& known, const Metadata& metadata, bool is_label) {
  const bool as_label = known.sort == KnownKey::Sort::kEither ? is_label : known.sort == KnownKey::Sort::kLabel;
  return as_label ? metadata.labels : metadata.annotations;
}

bool stands_in(const KnownKey& known, const Metadata& metadata) {
  return proper_map(known, metadata, true).has(known.key) || proper_map(known, metadata, false).has(known.key);
}

// Whether the author has set something that Kueue refuses in a queued object, such as Ray's autoscaling. To queue its
// pods one by one is then the only way.
bool cannot_be_queued_whole(const Subject& subject) {
  const Workload& workload = subject.workload;
  const Adapter* adapter = workload.kind->adapter;
  if (adapter == nullptr || adapter->check_kueue == nullptr || workload.owners.empty()) return false;
  Report refusals(workload);
  adapter->check_kueue(workload, workload.owners.front(), refusals);
  return std::ranges::any_of(refusals.findings(),
                             [&](const Finding& refusal) { return refusal.path.find(*workload.object).is_set(); });
}

class MisplacedKeys {
 public:
  MisplacedKeys(const Subject& subject, Report& report) : subject_(subject), report_(report) {}

  void check(const Metadata& metadata, const Value& entry, bool is_label) {
    const std::optional<KnownKey> known = known_key(entry.key());
    if (!known || is_left_to_wrapped_kind(*known, metadata)) return;
    const bool right_level = is_read_here(*known, metadata.level);
    const bool right_sort =
        &proper_map(*known, metadata, is_label) == (is_label ? &metadata.labels : &metadata.annotations);
    if (right_level && (right_sort || stands_in(*known, metadata))) return;
    const Homes& homes = homes_of(*known);
    const bool read_elsewhere = !right_level && homes.taken;
    if (read_elsewhere && !own_pods_go_without(*known, metadata, homes)) return;

    const Metadata* home = right_level ? &metadata : nearest_home(homes, metadata);
    const bool may_work = !right_level && pods_may_read_it(*known, metadata);
    const bool certain = known->steers_scheduling && !read_elsewhere && !may_work;
    Finding& finding = report_.add(error_if(certain), entry, message(*known, right_level, is_label, homes), {});
    finding.at_key = true;
    if (may_work && subject_.workload.kueue.pods_admitted_alone && !subject_.workload.kind->pods_admitted_alone) {
      finding.message =
          fmt::format("with {} on the pod template, Kueue admits each pod by itself, not the {} as a whole",
                      quote(entry.key()), subject_.workload.kind->name);
    } else if (may_work && metadata.level == MetadataLevel::kPod && subject_.cluster.kueue_settings() == nullptr) {
      finding.message += ", unless its pod integration is on";
    }
    const Metadata* shown = home != nullptr || homes.places.empty() ? home : homes.places.back();
    if (shown == nullptr) {
      finding.hint = "remove it: this object has no pod template to take it";
      return;
    }
    const FieldPath destination = proper_map(*known, *shown, is_label).path(*subject_.workload.object);
    finding.hint =
        fmt::format("move it {} {}:\n{}", home != nullptr ? "to" : "to each template that it is meant for, such as",
                    destination.text(), entry_line(entry.key(), entry.text()));
    if (home != nullptr) report_.remedy("move it to " + destination.text()).move(entry, destination).sure(!may_work);
  }

 private:
  // Where a key would be read, and whether it stands there already.
  struct Homes {
    std::vector<const Metadata*> places;
    std::map<const Value*, const Metadata*> by_job;
    bool taken = false;
    bool taken_for_all_pods = false;
  };

  bool is_read_here(const KnownKey& known, MetadataLevel level) const {
    const Workload& workload = subject_.workload;
    if (known.place == KeyPlace::kQueuedObject && workload.kueue.queue_site != workload.kind->queue_site) {
      if (workload.kueue.integration_is_off) return true;  // its pods are the only way into a queue
      if (workload.kueue.queue_site == QueueSite::kObject) return level == MetadataLevel::kObject;
    }
    return is_read_at(known, level, *workload.kind);
  }

  // An AppWrapper may hold a Service, or a kind that reads a pod's key on itself.
  bool is_left_to_wrapped_kind(const KnownKey& known, const Metadata& metadata) const {
    const Value& wrapped = *metadata.labels.base;
    if (metadata.level != MetadataLevel::kJobTemplate || !wrapped["kind"].is_string()) return false;
    const Kind* kind = find_kind(wrapped["apiVersion"].string(), wrapped["kind"].string(), subject_.policy.kinds);
    return kind == nullptr || (known.place == KeyPlace::kPod && is_read_at(known, MetadataLevel::kObject, *kind));
  }

  std::optional<KnownKey> known_key(std::string_view key) const {
    const KnownKey* known = find_known_key(key);
    if (key != subject_.policy.queues.key) return known == nullptr ? std::nullopt : std::optional(*known);
    // The policy may have chosen a key that another program reads elsewhere, or a plain word that pods use freely.
    if (key == keys::kQueue || key == keys::kKueueQueue) return *known;
    if (known != nullptr || key == subject_.policy.queues.write_to || key.find('/') == std::string_view::npos)
      return std::nullopt;
    return KnownKey{key, KnownKey::Sort::kEither, KeyPlace::kObject, "usher", true};
  }

  const Homes& homes_of(const KnownKey& known) {
    const auto [entry, is_new] = homes_.try_emplace(known.key);
    Homes& homes = entry->second;
    if (!is_new) return homes;
    const Kind& kind = *subject_.workload.kind;
    for (const Metadata* metadata : subject_.all_metadata()) {
      if (!is_read_here(known, metadata->level)) continue;
      homes.places.push_back(metadata);
      if (!stands_in(known, *metadata)) continue;
      homes.taken = true;
      if (metadata->level != MetadataLevel::kPod) homes.taken_for_all_pods = true;
    }
    for (const PodSet& pods : subject_.workload.pod_sets) {
      if (is_read_at(known, pods.metadata.level, kind)) homes.by_job[pods.job_metadata.labels.base] = &pods.metadata;
    }
    return homes;
  }

  // A key on one Job's template is not served by standing in the pod template of another.
  static bool own_pods_go_without(const KnownKey& known, const Metadata& from, const Homes& homes) {
    const auto below = homes.by_job.find(from.labels.base);
    return below != homes.by_job.end() && !homes.taken_for_all_pods && !stands_in(known, *below->second);
  }

  // The pod template under a Job template; else the only place there is; else the object, if that reads it.
  static const Metadata* nearest_home(const Homes& homes, const Metadata& from) {
    if (const auto below = homes.by_job.find(from.labels.base); below != homes.by_job.end()) return below->second;
    if (homes.places.empty()) return nullptr;
    return homes.places.size() == 1 || homes.places[0]->level == MetadataLevel::kObject ? homes.places[0] : nullptr;
  }

  // Kueue's pod integration takes pods one by one. It is on for a StatefulSet, and may be on in a cluster whose
  // configuration usher cannot read. Kueue may also have an external integration for a kind that it does not know.
  bool pods_may_read_it(const KnownKey& known, const Metadata& metadata) const {
    const Workload& workload = subject_.workload;
    if (known.place != KeyPlace::kQueuedObject) return false;
    if (workload.kind->kueue_integration == "statefulset" || workload.kind->queue_site == QueueSite::kNowhere)
      return true;
    if (metadata.level != MetadataLevel::kPod) return false;
    if (workload.kueue.queue_site != workload.kind->queue_site) return true;
    return subject_.cluster.kueue_settings() == nullptr &&
           (subject_.cluster.live || subject_.get<cannot_be_queued_whole>());
  }

  std::string message(const KnownKey& known, bool right_level, bool is_label, const Homes& homes) const {
    if (right_level) {
      return fmt::format("{} is {} here, and {} reads it only as {}", quote(known.key),
                         is_label ? "a label" : "an annotation", known.reader, is_label ? "an annotation" : "a label");
    }
    std::string place = "the pod template";
    const MetadataLevel level = homes.places.empty() ? MetadataLevel::kPod : homes.places[0]->level;
    if (level == MetadataLevel::kObject && known.place != KeyPlace::kPod)
      place = "the " + subject_.workload.kind->name + " itself";
    if (level == MetadataLevel::kJobTemplate) place = "the Job template";
    return fmt::format("{} has no effect here: {} reads it from {}", quote(known.key), known.reader, place);
  }

  const Subject& subject_;
  Report& report_;
  std::map<std::string_view, Homes> homes_;
};

void check_misplaced(const Subject& subject, Report& report) {
  MisplacedKeys misplaced(subject, report);
  for (const Metadata* metadata : subject.all_metadata()) {
    for (const Value& entry : metadata->labels.node->members()) misplaced.check(*metadata, entry, true);
    for (const Value& entry : metadata->annotations.node->members()) misplaced.check(*metadata, entry, false);
  }
  report_strays(subject, report);
}

}  // namespace

extern constinit const Rule kMisplacedRule{
    .id = rule_id::kMisplaced,
    .is_about_form = true,
    .finds_misplaced_text = true,
    .summary = "A known key, or a stray entry, sits where nothing reads it.",
    .explanation =
        "Kueue reads its queue as a label of the outer object and its topology request as annotations of the "
        "pod template; anywhere else they are ignored in silence. This is an error for Kueue's, JobSet's and "
        "usher's keys and for an entry level with its `annotations:`, `labels:` or `nodeSelector:`, and a "
        "warning for other keys. A key that also stands in its right place passes; if that is only the pod "
        "template of another Job in a JobSet, it gets a warning.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
-  annotations:
+  labels:
     kueue.x-k8s.io/queue-name: training
)"},
    .check = check_misplaced,
};

}  // namespace usher::validators
