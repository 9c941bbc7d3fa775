#include "validators/house/variables.h"

#include <algorithm>

#include "cel/library/quantity.h"
#include "workload/children/children.h"

namespace usher::validators {
namespace {

// A file may say `cpu: 1`, where the webhook gets "1". A rule has to work for both.
constexpr std::string_view kMapsOfQuantities[] = {"requests", "limits", "overhead"};

template <class Make>
cel::Val once(cel::Val& kept, Make make) {
  if (kept.is(cel::Kind::kMissing)) kept = make();
  return kept;
}

cel::Val value_of_user(const User* user, cel::Evaluation& evaluation) {
  using cel::Val;
  if (user == nullptr) return Val::unknown();
  const std::span<Val> groups = evaluation.allocate<Val>(user->groups.size());
  std::ranges::transform(user->groups, groups.begin(), Val::string);
  return Val::map(evaluation.make(std::array{cel::Entry{Val::string("name"), Val::string(user->name)},
                                             cel::Entry{Val::string("groups"), Val::list(groups)}}));
}

// The path of what `keys` name below `start`, whether that exists or not.
FieldPath path_below(const Value& start, std::span<const std::string> keys, const Workload& workload) {
  const Value* node = &start;
  for (; !keys.empty() && (*node)[keys.front()].exists(); keys = keys.subspan(1))
    node = &(*node)[keys.front()].filled();
  FieldPath path = FieldPath::of(*node, *workload.object);
  for (const std::string& key : keys) path = std::move(path).child(key);
  return path;
}

}  // namespace

HouseVariables::HouseVariables(const Subject& subject) : subject_(subject) {
  evaluation.maps_of_strings = kMapsOfQuantities;
  namespace_.missing_label = cel::Val::string("");
  pod_sets_.reserve(subject.workload.pod_sets.size());
  for (const PodSet& pods : subject.workload.pod_sets) pod_sets_.emplace_back(*this, pods);
  values_ = {cel::Val::map(workload_), value_of_user(subject.user, evaluation), cel::Val::map(namespace_),
             cel::Val::json(*subject.workload.object)};
}

void HouseVariables::focus_on(const PodSet* pods, const Value* container) {
  pods_ = pods;
  container_ = container;
  values_[HouseRule::kPodSet] =
      pods == nullptr ? cel::Val::unknown() : cel::Val::map(pod_sets_[subject_.position_of(*pods)]);
  values_[HouseRule::kContainer] = container == nullptr ? cel::Val::unknown() : cel::Val::json(*container);
}

std::span<const cel::Val> HouseVariables::containers_of(const PodSet& pods) {
  return evaluation.items(pod_sets_[subject_.position_of(pods)].field("containers"));
}

cel::Val HouseVariables::map_of(const StringMap& map, bool may_have_more) {
  using cel::Val;
  const std::span<cel::Entry> entries = evaluation.allocate<cel::Entry>(map.node->size() + map.underlay->size());
  std::size_t count = 0;
  const auto add = [&](const Value& entry) {
    may_have_more = may_have_more || is_unfinished_text(subject_, entry.key());
    entries[count++] = {Val::string(entry.key()),
                        is_unfinished_text(subject_, entry.text()) ? Val::unknown() : Val::string(entry.text())};
  };
  std::ranges::for_each(map.node->members(), add);
  for (const Value& entry : map.underlay->members()) {
    if (evaluation.spend(map.node->size() / 8) && !(*map.node)[entry.key()].exists()) add(entry);
  }
  may_have_more = may_have_more || map.node->is_string();
  return Val::map(
      evaluation.make(cel::MapWithFallback{entries.first(count), may_have_more ? Val::unknown() : Val::string("")}));
}

cel::Val HouseVariables::map_of(const Resources& resources, bool may_have_more) {
  static const Quantity kThousandth = *Quantity::parse("1m");
  const std::span<cel::Entry> entries = evaluation.allocate<cel::Entry>(resources.size());
  std::ranges::transform(resources, entries.begin(), [&](const Resource& resource) {
    const std::int64_t thousandths = resource.amount.holds(kThousandth);
    const cel::Amount amount{cel::Wide{thousandths} * (cel::Amount::kOne / 1000), thousandths % 1000 == 0};
    return cel::Entry{evaluation.string(resource.name), cel::make_quantity(amount, evaluation)};
  });
  const cel::Val fallback = may_have_more ? cel::Val::unknown() : cel::make_quantity(cel::Amount(), evaluation);
  return cel::Val::map(evaluation.make(cel::MapWithFallback{entries, fallback}));
}

cel::Val HouseVariables::total_requests() {
  Resources total;
  bool may_have_more = false;
  for (const PodSet& pods : subject_.workload.pod_sets) {
    const Resources& of_one = subject_.scheduler_requests(pods);
    if (!pods.count && !of_one.empty()) return cel::Val::unknown();
    for (const Resource& resource : of_one) merge(total, resource.name, resource.amount * *pods.count, Merge::kAdd);
    may_have_more = may_have_more || pods.unknown.requests || subject_.has_placeholders;
  }
  return map_of(total, may_have_more);
}

cel::Val HouseVariables::queue() const {
  for (const Placement& placement : subject_.placements()) {
    if (!placement.path.empty()) return cel::Val::string(placement.path);
  }
  const KueueChain& chain = subject_.kueue();
  const bool is_told = chain.is_named() ? !chain.name.empty() : subject_.placements().empty();
  return is_told ? cel::Val::string(chain.name) : cel::Val::unknown();
}

cel::Val HouseVariables::WorkloadRecord::field(std::string_view name) const {
  using cel::Val;
  const Workload& workload = all_.subject_.workload;
  if (name == "labels") return once(labels_, [&] { return all_.map_of(workload.metadata.labels, false); });
  if (name == "annotations")
    return once(annotations_, [&] { return all_.map_of(workload.metadata.annotations, false); });
  if (name == "requests") return once(requests_, [&] { return all_.total_requests(); });
  if (name == "kind") return Val::string(workload.kind->name);
  if (name == "name")
    return is_unfinished_text(all_.subject_, workload.name) ? Val::unknown() : Val::string(workload.name);
  if (name == "namespace") return Val::string(workload.namespace_name);
  if (name == "queue") return all_.queue();
  if (name != "podSets") return {};
  return once(pod_sets_, [&] {
    const std::span<Val> items = all_.evaluation.allocate<Val>(all_.pod_sets_.size());
    std::ranges::transform(all_.pod_sets_, items.begin(), [](const PodSetRecord& record) { return Val::map(record); });
    return Val::list(items);
  });
}

const Value& HouseVariables::PodSetRecord::spec() const {
  if ((pods_.is_whole_template && !pods_.is_implied) || pods_.is_built()) return *pods_.spec;
  if (outline_.root().exists()) return outline_.root();
  return start_tree(outline_, outline(Forecast::make(all_.outlines_), pods_), Outlook::kExpected);
}

cel::Val HouseVariables::PodSetRecord::field(std::string_view name) const {
  using cel::Val;
  if (name == "spec") return Val::json(spec());
  if (name == "name") return Val::string(pods_.name);
  if (name == "count") return pods_.count ? Val::integer(*pods_.count) : Val::unknown();
  if (name == "labels")
    return once(labels_, [&] { return all_.map_of(pods_.metadata.labels, pods_.unknown.metadata); });
  if (name == "annotations")
    return once(annotations_, [&] { return all_.map_of(pods_.metadata.annotations, pods_.unknown.metadata); });
  if (name == "requests") {
    return once(requests_, [&] {
      return all_.map_of(all_.subject_.scheduler_requests(pods_),
                         pods_.unknown.requests || all_.subject_.has_placeholders);
    });
  }
  if (name != "containers") return {};
  return once(containers_, [&] {
    const std::span<Val> items =
        all_.evaluation.allocate<Val>(spec()["initContainers"].filled().size() + spec()["containers"].filled().size());
    std::size_t count = 0;
    for (const std::string_view list : {"initContainers", "containers"}) {
      for (const Value& container : spec()[list].items()) {
        if (container.is_object()) items[count++] = Val::json(container);
      }
    }
    return Val::list(items.first(count));
  });
}

std::optional<FieldPath> HouseVariables::path_of(const HouseRule::Place& place) {
  const Workload& workload = subject_.workload;
  const std::span<const std::string> keys = place.keys;
  if (place.variable == HouseRule::kObject) return path_below(*workload.object, keys, workload);
  if (place.variable == HouseRule::kContainer) return path_below(*container_, keys, workload);
  if (keys[0] == "name") return FieldPath().child("metadata").child("name");
  if (keys[0] == "spec") {
    const Value& spec = pod_sets_[subject_.position_of(*pods_)].spec();
    return spec.is_object() ? std::optional(path_below(spec, keys.subspan(1), workload)) : std::nullopt;
  }
  if (keys[0] == "count") {
    if (pods_->job_spec->is_object()) return workload.path_of(*pods_->job_spec).child("parallelism");
    const Value& count = pods_->site != nullptr && !pods_->site->count_field.empty()
                             ? pods_->role->at(pods_->site->count_field)
                             : Value::absent();
    return count.exists() ? std::optional(workload.path_of(count)) : std::nullopt;
  }
  const Metadata& metadata = place.variable == HouseRule::kPodSet ? pods_->metadata : workload.metadata;
  const StringMap& map = keys[0] == "labels" ? metadata.labels : metadata.annotations;
  if (!map.base->exists()) return std::nullopt;
  return keys.size() > 1 ? map.path(*workload.object).child(keys[1]) : map.path(*workload.object);
}

}  // namespace usher::validators
