#include "validators/node/crowding.h"

#include "validators/node/room.h"
#include "validators/pod/containers.h"
#include "validators/rule_kit.h"
#include "view/volumes.h"

namespace usher::validators {
namespace {

class CrowdingFinder {
 public:
  CrowdingFinder(const Subject& subject, const PodSet& pods, const NodeFit& fit, std::int64_t enough)
      : subject_(subject),
        pods_(pods),
        fit_(fit),
        index_(*subject.cluster.nodes),
        enough_(enough),
        port_(host_port()),
        room_(index_, fit.usable, fit.requests, port_ != nullptr ? 1 : Room::kMostPods) {}

  Crowding find() {
    crowding_.held = room_.pods_held(enough_);
    if (port_ != nullptr && crowding_.held < enough_)
      crowding_ = {crowding_.held, 0, port_,
                   fmt::format("the host port {} allows one on each node", quote(port_->text()))};
    constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
    for (const Value& term : pods_.setting("affinity")["podAntiAffinity"][kRequired].items()) keep_apart(term);
    for (const Value& term : pods_.setting("affinity")["podAffinity"][kRequired].items()) keep_together(term);
    for (const Value& constraint : pods_.setting("topologySpreadConstraints").items()) spread(constraint);
    for (const Value& volume : (*pods_.spec)["volumes"].items()) {
      const Value& name = volume["persistentVolumeClaim"]["claimName"];
      const auto* claim = name.is_string() ? subject_.known<PersistentVolumeClaim>().find(name.text()) : nullptr;
      if (claim != nullptr && claim->for_one_pod)
        limit(1, name, fmt::format("the claim {} is ReadWriteOncePod", quote(name.text())));
    }
    return std::move(crowding_);
  }

 private:
  const Value* host_port() const {
    const bool on_host_network = pods_.setting("hostNetwork").is_true();
    for (const Value& container : (*pods_.spec)["containers"].items()) {
      for (const Value& port : container["ports"].items()) {
        const Value& number = port[on_host_network ? "containerPort" : "hostPort"];
        if (number.integer() > 0) return &number;
      }
    }
    return nullptr;
  }

  void limit(std::int64_t most, const Value& field, std::string cause, std::int64_t rivals = 0) {
    if (most - rivals < crowding_.held - crowding_.rivals) crowding_ = {most, rivals, &field, std::move(cause)};
  }

  // The pods of other sets that have the same term, are selected by it, and can use no other nodes.
  std::int64_t rivals_under(const Value& term) const {
    constexpr std::size_t kMostCompared = 32;
    if (!pods_.runs_together || subject_.workload.pod_sets.size() > kMostCompared) return 0;
    const std::vector<Requirement> selector = read_label_selector(term["labelSelector"]);
    std::int64_t rivals = 0;
    for (const PodSet& other : subject_.workload.pod_sets) {
      const std::optional<NodeFit>& others = subject_.node_fit(other);
      const auto terms = other.setting("affinity")["podAntiAffinity"][term.parent()->key()].items();
      if (&other == &pods_ || !other.runs_together || !others || !others->usable.is_within(fit_.usable)) continue;
      if (std::ranges::none_of(terms, [&](const Value& own) { return same_data(own, term); })) continue;
      if (matches(selector, read_labels(*other.metadata.labels.node)))
        rivals += std::min(other.count.value_or(0), Room::kMostPods);
    }
    return rivals;
  }

  // The nodes by the term's topologyKey. Null unless the term selects the set's own pods.
  const NodeIndex::Key* domains_of(const Value& term) {
    // Each term costs a walk over its domains.
    constexpr int kMostTerms = 8;
    const Value& selector = term["labelSelector"];
    if (!selector.is_object() ||
        term["matchLabelKeys"].size() + term["mismatchLabelKeys"].size() + term["namespaces"].size() > 0 ||
        term["namespaceSelector"].size() > 0 || ++terms_ > kMostTerms)
      return nullptr;
    Labels labels = read_labels(*pods_.metadata.labels.node);
    if (pods_.job_spec->exists()) {
      const bool is_own_job = pods_.job_spec->parent() == subject_.workload.object;
      labels.emplace_back(is_own_job ? "job-name" : "jobset.sigs.k8s.io/jobset-name", subject_.workload.name);
      if (is_own_job) labels.emplace_back("batch.kubernetes.io/job-name", subject_.workload.name);
    }
    // A controller may add any label that the selector wants absent.
    const std::vector<Requirement> requirements = read_label_selector(selector);
    const auto is_met = [&](const Requirement& one) {
      return label_value(labels, one.key) && one.admits(label_value(labels, one.key));
    };
    return std::ranges::all_of(requirements, is_met) ? usher::find(index_.keys, term["topologyKey"].text()) : nullptr;
  }

  void keep_apart(const Value& term) {
    const NodeIndex::Key* key = domains_of(term);
    if (key == nullptr) return;
    // The term does not hold on a node without the key.
    NodeSet unlabelled = fit_.usable;
    unlabelled.remove(key->present);
    const std::int64_t rivals = unlabelled.empty() ? rivals_under(term) : 0;
    std::int64_t held = Room(index_, unlabelled, fit_.requests).pods_held(enough_);
    for (auto domain = key->values.begin(); domain != key->values.end() && held < enough_ + rivals; ++domain)
      held += fit_.usable.intersects(domain->second) ? 1 : 0;
    limit(held, term, fmt::format("their anti-affinity allows one in each {}", printable(term["topologyKey"].text())),
          rivals);
  }

  void keep_together(const Value& term) {
    const NodeIndex::Key* key = domains_of(term);
    if (key == nullptr) return;
    std::int64_t held = 0;
    for (auto domain = key->values.begin(); domain != key->values.end() && held < enough_; ++domain)
      held = std::max(held, room_.pods_held(domain->second, enough_));
    limit(held, term, fmt::format("their affinity keeps them in one {}", printable(term["topologyKey"].text())));
  }

  // No domain may get more than maxSkew above the emptiest. One counts even if its nodes are tainted or too small.
  void spread(const Value& constraint) {
    const NodeIndex::Key* key =
        constraint["whenUnsatisfiable"].text() == "DoNotSchedule" ? domains_of(constraint) : nullptr;
    if (key == nullptr) return;
    NodeSet counted = constraint["nodeTaintsPolicy"].text() == "Honor" ? fit_.tolerated : fit_.reachable;
    if (constraint["nodeAffinityPolicy"].text() == "Ignore" && constraint["nodeTaintsPolicy"].text() != "Honor" &&
        terms_ == 1 && pods_.setting("topologySpreadConstraints").size() == 1)
      counted = index_.all();
    std::vector<std::int64_t> rooms;
    for (const auto& [value, nodes] : key->values) {
      if (counted.intersects(nodes)) rooms.push_back(room_.pods_held(nodes, enough_));
    }
    const bool too_few = std::ssize(rooms) < std::max<std::int64_t>(constraint["minDomains"].integer().value_or(1), 1);
    const std::int64_t most = (too_few ? 0 : std::ranges::min(rooms)) +
                              std::clamp<std::int64_t>(constraint["maxSkew"].integer().value_or(1), 1, enough_);
    std::int64_t held = 0;
    for (const std::int64_t room : rooms) held += std::min(room, most);
    limit(
        held, constraint,
        fmt::format("their spread constraint allows {} in each {}", most, printable(constraint["topologyKey"].text())));
  }

  const Subject& subject_;
  const PodSet& pods_;
  const NodeFit& fit_;
  const NodeIndex& index_;
  std::int64_t enough_;
  const Value* port_;
  Room room_;
  int terms_ = 0;
  Crowding crowding_;
};

}  // namespace

Crowding find_crowding(const Subject& subject, const PodSet& pods, const NodeFit& fit, std::int64_t enough) {
  return CrowdingFinder(subject, pods, fit, std::min(enough, Room::kMostPods)).find();
}

}  // namespace usher::validators
