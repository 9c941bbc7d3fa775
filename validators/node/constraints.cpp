#include "validators/node/constraints.h"

#include "validators/device/shares.h"
#include "validators/rule_kit.h"
#include "view/volumes.h"

namespace usher::validators {
namespace {

using scheduling::NodeConstraint;
using scheduling::Spacing;

const Value& required_terms(const PodSet& pods, std::string_view affinity) {
  return pods.setting("affinity")[affinity]["requiredDuringSchedulingIgnoredDuringExecution"];
}

const Value& item_at(const Value& list, std::size_t position) {
  for (const Value& item : list.items()) {
    if (item.index() == position) return item;
  }
  return Value::absent();
}

bool is_binding(const Value& spread) { return spread["whenUnsatisfiable"].text() == "DoNotSchedule"; }

// The name of the volume's claim, or else of the class from which one is made for each pod.
const Value& storage_field(const Value& volume) {
  const Value& claim = volume["persistentVolumeClaim"]["claimName"];
  return claim.exists() ? claim : volume.at("ephemeral.volumeClaimTemplate.spec.storageClassName");
}

const NodeTerms* nodes_reaching(const Subject& subject, const Value& field) {
  std::string_view class_name = field.text();
  if (field.key() == "claimName") {
    const auto* claim = subject.known<PersistentVolumeClaim>().find(field.text());
    if (claim == nullptr) return nullptr;
    if (!claim->volume.empty()) {
      const auto* bound = subject.known<PersistentVolume>().find(claim->volume);
      return bound == nullptr ? nullptr : &bound->nodes;
    }
    class_name = claim->storage_class;
  }
  const auto* storage = subject.known<StorageClass>().find(class_name);
  return storage == nullptr ? nullptr : &storage->nodes;
}

const Value* first_host_port(const PodSet& pods) {
  const bool on_host_network = pods.setting("hostNetwork").is_true();
  for (const Value& container : (*pods.spec)["containers"].items()) {
    for (const Value& port : container["ports"].items()) {
      const Value& number = port[on_host_network ? "containerPort" : "hostPort"];
      if (number.integer() > 0) return &number;
    }
  }
  return nullptr;
}

bool selects_own_pods(const Workload& workload, const PodSet& pods, const Value& term) {
  const Value& selector = term["labelSelector"];
  if (!selector.is_object()) return false;
  for (const std::string_view narrowing : {"matchLabelKeys", "mismatchLabelKeys", "namespaces", "namespaceSelector"}) {
    if (term[narrowing].size() > 0) return false;
  }
  Labels labels = read_labels(*pods.metadata.labels.node);
  if (pods.job_spec->exists()) {
    const bool is_own_job = pods.job_spec->parent() == workload.object;
    labels.emplace_back(is_own_job ? "job-name" : "jobset.sigs.k8s.io/jobset-name", workload.name);
    if (is_own_job) labels.emplace_back("batch.kubernetes.io/job-name", workload.name);
  }
  // A controller may add any label that the selector wants absent.
  return std::ranges::all_of(read_label_selector(selector), [&](const Requirement& one) {
    return label_value(labels, one.key) && one.admits(label_value(labels, one.key));
  });
}

std::vector<std::size_t> pod_sets_sharing(const Subject& subject, const PodSet& pods, const Value& term) {
  constexpr std::size_t kMostCompared = 32;
  std::vector<std::size_t> sharing;
  if (!pods.runs_together || subject.workload.pod_sets.size() > kMostCompared) return sharing;
  const std::vector<Requirement> selector = read_label_selector(term["labelSelector"]);
  for (const PodSet& other : subject.workload.pod_sets) {
    const auto is_same = [&](const Value& own) { return same_data(own, term); };
    if (&other != &pods && other.runs_together &&
        std::ranges::any_of(required_terms(other, "podAntiAffinity").items(), is_same) &&
        matches(selector, read_labels(*other.metadata.labels.node)))
      sharing.push_back(subject.position_of(other));
  }
  return sharing;
}

void read_spread(const Value& constraint, Spacing& spacing) {
  spacing.max_skew = constraint["maxSkew"].integer().value_or(1);
  spacing.min_domains = constraint["minDomains"].integer().value_or(1);
  if (constraint["nodeTaintsPolicy"].text() == "Honor") {
    spacing.counts = Spacing::Counts::kTolerated;
  } else if (constraint["nodeAffinityPolicy"].text() == "Ignore" && constraint.parent()->size() == 1) {
    spacing.counts = Spacing::Counts::kAll;
  }
}

}  // namespace

std::vector<NodeConstraint> read_constraints(const Subject& subject, const PodSet& pods) {
  using enum NodeConstraint::Source;
  std::vector<NodeConstraint> constraints;
  if (const std::string_view name = pods.setting("nodeName").string(); !name.empty())
    constraints.push_back({kNodeName, 0, {{Requirement{"metadata.name", Operator::kIn, {std::string(name)}}}}});
  if (const RuntimeClass* runtime = subject.runtime_class(pods)) {
    std::vector<Requirement> term;
    for (const auto& [key, value] : runtime->node_selector) term.push_back({key, Operator::kIn, {value}});
    constraints.push_back({kRuntimeClass, 0, {std::move(term)}});
  }
  for (const Value& volume : (*pods.spec)["volumes"].items()) {
    const Value& field = storage_field(volume);
    if (!field.is_string() || contains(pods.added_volumes, volume["name"].text())) continue;
    const NodeTerms* terms = nodes_reaching(subject, field);
    if (terms != nullptr && !terms->empty()) constraints.push_back({kVolume, volume.index(), *terms});
  }
  const auto require_key = [&](NodeConstraint::Source source, const Value& term) {
    if (const std::string_view key = term["topologyKey"].string(); !key.empty())
      constraints.push_back({source, term.index(), {{Requirement{std::string(key), Operator::kExists}}}});
  };
  for (const Value& spread : pods.setting("topologySpreadConstraints").items()) {
    if (is_binding(spread)) require_key(kSpreadConstraint, spread);
  }
  for (const Value& term : required_terms(pods, "podAffinity").items()) require_key(kPodAffinity, term);
  if (const Value& pool = kai_node_pool(subject, pods); pool.exists())
    constraints.push_back(
        {kNodePool, 0, {{Requirement{std::string(kKaiNodePool), Operator::kIn, {std::string(pool.text())}}}}});
  return constraints;
}

std::vector<Spacing> read_spacing(const Subject& subject, const PodSet& pods) {
  using enum Spacing::Kind;
  std::vector<Spacing> spacing;
  if (first_host_port(pods) != nullptr) spacing.push_back({kHostPort});
  // Each term costs a walk over its domains.
  int terms_left = 8;
  const auto add_term = [&](Spacing::Kind kind, const Value& term) {
    if (--terms_left < 0 || !selects_own_pods(subject.workload, pods, term)) return;
    spacing.push_back({kind, term.index(), term["topologyKey"].text()});
    if (kind == kAntiAffinity) spacing.back().shared_with = pod_sets_sharing(subject, pods, term);
    if (kind == kSpread) read_spread(term, spacing.back());
  };
  for (const Value& term : required_terms(pods, "podAntiAffinity").items()) add_term(kAntiAffinity, term);
  for (const Value& term : required_terms(pods, "podAffinity").items()) add_term(kAffinity, term);
  for (const Value& spread : pods.setting("topologySpreadConstraints").items()) {
    if (is_binding(spread)) add_term(kSpread, spread);
  }
  for (const Value& volume : (*pods.spec)["volumes"].items()) {
    const Value& name = volume["persistentVolumeClaim"]["claimName"];
    const auto* claim = name.is_string() ? subject.known<PersistentVolumeClaim>().find(name.text()) : nullptr;
    if (claim != nullptr && claim->for_one_pod) spacing.push_back({kClaimForOnePod, volume.index()});
  }
  return spacing;
}

Blame blame(const PodSet& pods, const NodeFit::Obstacle& obstacle) {
  using enum NodeConstraint::Source;
  const auto or_template = [&](const Value& field) { return field.exists() ? &field : pods.pod_template; };
  if (obstacle.flavor != nullptr) {
    return {pods.selector.empty() ? pods.pod_template : pods.selector.front().field,
            fmt::format("the labels of the flavor {}, which Kueue gives it", quote(obstacle.flavor->name))};
  }
  if (obstacle.constraint == nullptr) {
    return {pods.selector.empty() ? or_template(pods.setting("affinity")) : pods.selector.front().field,
            "its nodeSelector and affinity"};
  }
  const NodeConstraint& constraint = *obstacle.constraint;
  if (constraint.source == kNodeName)
    return {&pods.setting("nodeName"), "the name " + quote(pods.setting("nodeName").text())};
  if (constraint.source == kRuntimeClass)
    return {&pods.setting("runtimeClassName"), "the labels that its RuntimeClass selects"};
  if (constraint.source == kNodePool) {
    return {or_template(pods.metadata.labels[kKaiNodePool]),
            fmt::format("the label {}, for KAI's node pool {}", kKaiNodePool, quote(constraint.terms[0][0].values[0]))};
  }
  if (constraint.source == kVolume) {
    const Value& volume = item_at((*pods.spec)["volumes"], constraint.position);
    const Value& field = storage_field(volume);
    return {&field, fmt::format("access to its volume {} ({} {})", quote(volume["name"].text()),
                                field.key() == "claimName" ? "claim" : "class", quote(field.text()))};
  }
  const Value& terms = constraint.source == kPodAffinity ? required_terms(pods, "podAffinity")
                                                         : pods.setting("topologySpreadConstraints");
  const Value& key = item_at(terms, constraint.position)["topologyKey"];
  return {&key, fmt::format("the label {}, which is its topologyKey", quote(key.text()))};
}

Blame blame(const PodSet& pods, const scheduling::Crowding& crowding) {
  const Spacing& spacing = *crowding.spacing;
  const std::string key = printable(spacing.topology_key);
  switch (spacing.kind) {
    case Spacing::Kind::kHostPort:
      return {first_host_port(pods),
              fmt::format("the host port {} allows one on each node", quote(first_host_port(pods)->text()))};
    case Spacing::Kind::kAntiAffinity:
      return {&item_at(required_terms(pods, "podAntiAffinity"), spacing.position),
              "their anti-affinity allows one in each " + key};
    case Spacing::Kind::kAffinity:
      return {&item_at(required_terms(pods, "podAffinity"), spacing.position),
              "their affinity keeps them in one " + key};
    case Spacing::Kind::kSpread:
      return {&item_at(pods.setting("topologySpreadConstraints"), spacing.position),
              fmt::format("their spread constraint allows {} in each {}", crowding.most_in_domain, key)};
    case Spacing::Kind::kClaimForOnePod: break;
  }
  const Value& claim = storage_field(item_at((*pods.spec)["volumes"], spacing.position));
  return {&claim, fmt::format("the claim {} is ReadWriteOncePod", quote(claim.text()))};
}

}  // namespace usher::validators
