#include "base/known_keys.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"

namespace usher::validators {
namespace {

// Nobody types a larger map, and each typo in it would cost a search of it.
constexpr std::size_t kMostTypedEntries = 1000;

// The known key nearest to one that is not known.
class Nearest {
 public:
  explicit Nearest(std::string_view key) : key_(key) {}

  void consider(std::string_view known) {
    if (known.size() > key_.size() + kMostEdits || key_.size() > known.size() + kMostEdits) return;
    if (folded_.empty()) folded_ = lower(key_);
    const std::size_t distance = known == key_ ? 0 : 1 + edit_distance(folded_, known, kMostEdits);
    if (distance == distance_ && known != known_) tied_ = true;
    if (distance >= distance_) return;
    known_ = known;
    distance_ = distance;
    tied_ = false;
  }

  bool is_typo() const { return !known_.empty() && distance_ > 0; }
  std::string_view known() const { return known_; }
  bool tied() const { return tied_; }

 private:
  static constexpr std::size_t kMostEdits = kMostEditsInTypo;

  std::string_view key_;
  std::string folded_;
  std::string_view known_;
  std::size_t distance_ = kMostEdits + 2;  // one more than the edits; 0 is the key itself
  bool tied_ = false;
};

void report_typo(const Value& entry, std::string_view known, bool evident, Report& report) {
  // Beside the real key it is a key of the user's own, such as a second port.
  if ((*entry.parent())[known].exists()) return;
  Finding& finding = report.warning(
      entry, fmt::format("nothing known reads {}: it looks like a typo for {}", quote(entry.key()), quote(known)),
      "write: " + printable(known));
  finding.at_key = true;
  finding.offender.clear();
  report.remedy(finding.hint).rename(entry, known).sure(evident);
}

constexpr std::string_view kTopologyPrefix = "kueue.x-k8s.io/podset-";

void report_invented(const Value& entry, Report& report) {
  std::vector<std::string_view> real;
  for (const KnownKey& known : known_keys()) {
    if (known.key.starts_with(kTopologyPrefix)) real.push_back(known.key);
  }
  report
      .warning(entry, fmt::format("Kueue is not known to read {}", quote(entry.key())),
               "write one of: " + list_of(real))
      .at_key = true;
}

Nearest nearest_metadata_key(const Subject& subject, std::string_view key) {
  Nearest nearest(key);
  for (const KnownKey* known : known_keys_like(key)) nearest.consider(known->key);
  const std::string& queue_key = subject.policy.queues.key;
  if (queue_key != keys::kQueue && queue_key.find('/') != std::string::npos) nearest.consider(queue_key);
  nearest.consider(subject.policy.queues.write_to);
  return nearest;
}

Nearest nearest_node_label(const Subject& subject, std::string_view key) {
  Nearest nearest(key);
  for (const std::string_view known : known_node_labels()) nearest.consider(known);
  for (const std::string& known : subject.policy.partition_keys) nearest.consider(known);
  for (const std::string& known : subject.policy.topology_levels) nearest.consider(known);
  if (subject.cluster.nodes != nullptr && subject.cluster.nodes->keys.contains(key)) nearest.consider(key);
  return nearest;
}

void check_spelling(const Subject& subject, const Value& entry, bool is_node_label, Report& report) {
  // Short keys are too near each other to tell a typo from a choice.
  constexpr std::size_t kShortest = 12;
  const std::string_view key = entry.key();
  if (key.size() < kShortest) return;
  if (is_node_label ? contains(known_node_labels(), key) : find_known_key(key) != nullptr) return;
  const Nearest nearest = is_node_label ? nearest_node_label(subject, key) : nearest_metadata_key(subject, key);
  if (nearest.is_typo()) return report_typo(entry, nearest.known(), !nearest.tied(), report);

  if (!is_node_label && key.starts_with(kTopologyPrefix)) return report_invented(entry, report);

  // Kueue's domain is easy to get wrong by more than two letters: kueue.sigs.k8s.io, kueue.io.
  const std::size_t slash = key.find('/');
  if (is_node_label || !key.starts_with("kueue.") || slash == std::string_view::npos) return;
  if (const auto* known = find_known_key(fmt::format("kueue.x-k8s.io{}", key.substr(slash)))) {
    report_typo(entry, known->key, true, report);
  }
}

// For the maps that no schema describes. Elsewhere such a key is an unknown field.
void check_field_spelling(const Subject& subject, const Value& holder, std::string_view field, Report& report) {
  for (const Value& member : holder.members()) {
    if (!member.is_object() || member.key() == field) continue;
    if (edit_distance(lower(member.key()), lower(field), 2) <= 2 &&
        std::ranges::count(subject.mismatches(), &member, &schema::Mismatch::value) == 0)
      report_typo(member, field, true, report);
  }
}

void check_misspelt(const Subject& subject, Report& report) {
  for_each_string_map(subject, [&](const Value& map) {
    if (map.size() > kMostTypedEntries) return;
    for (const Value& entry : map.members()) check_spelling(subject, entry, map.key() == "nodeSelector", report);
  });
  if (subject.door != Door::kFile) return;
  for (const Metadata* metadata : subject.all_metadata()) {
    for (const std::string_view field : {"labels", "annotations"}) {
      check_field_spelling(subject, (*metadata->labels.base)["metadata"], field, report);
    }
  }
  for (const PodSet& pods : subject.workload.pod_sets)
    check_field_spelling(subject, *pods.spec, "nodeSelector", report);
}

}  // namespace

extern constinit const Rule kMisspeltRule{
    .id = "structure/misspelt",
    .severity = Severity::kWarning,
    .summary = "A key is within two edits of a known one.",
    .explanation =
        "Nothing complains about a key that nothing reads, so a typo in one just has no effect. The prefix "
        "counts too. Common node labels, and the field names `labels`, `annotations` and `nodeSelector`, are "
        "checked in the same way.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
-    prometheus.io/scrap: "true"
+    prometheus.io/scrape: "true"
)"},
    .check = check_misspelt,
};

}  // namespace usher::validators
