// The part of Subject that holds an object against its schema.
#include <algorithm>

#include "validators/subject.h"

namespace usher::validators {
namespace {

using schema::Match;

// A pod spec that the kind's schema did not take as one is still read as one, by the operator or the API server.
void compare_pod_specs(std::span<const PodSet> pod_sets, const schema::Type* type, const schema::Terms& terms,
                       std::size_t first_match, schema::Comparison& comparison) {
  static const schema::Type& pod_spec = schema::type_named("PodSpec");
  const auto own_matches = std::span(comparison.matches).subspan(first_match);
  const auto has_spec = [](const PodSet& pods) { return pods.spec->is_object(); };
  if (std::ranges::count(own_matches, pod_spec.number, &Match::number) >= std::ranges::count_if(pod_sets, has_spec))
    return;

  std::vector<std::pair<const Value*, std::uint32_t>> maps;
  for (const Match& match : own_matches) {
    if (match.end != 0) maps.emplace_back(match.value, match.number);
  }
  std::ranges::sort(maps);
  for (const PodSet& pods : pod_sets) {
    if (!has_spec(pods) || pods.is_implied) continue;
    // Parts of a built pod come from strings and open fields, which the API server has not checked.
    if (pods.is_built()) {
      comparison.add(*pods.spec, pod_spec, {.is_open = true});
      continue;
    }
    const auto map = std::ranges::lower_bound(maps, std::pair(pods.spec, std::uint32_t{0}));
    const bool was_reached = map != maps.end() && map->first == pods.spec;
    // Only a CRD's type that has no built-in twin lacks a number.
    if (was_reached && map->second != 0) continue;
    const bool is_open = type != nullptr && !was_reached;
    const bool is_in_template = pods.spec->key() == "spec" && pods.spec->parent()->key() == "template";
    if (!pods.is_whole_template && !(is_open && is_in_template && pods.spec->is_within(*pods.role))) continue;
    const bool has_job = pods.job_spec->is_object() && !was_reached;
    comparison.add(
        has_job ? *pods.job_spec : *pods.spec, has_job ? schema::type_named("JobSpec") : pod_spec,
        {.is_accepted = was_reached || terms.is_accepted, .is_open = is_open, .is_partial = !pods.is_whole_template});
  }
}

schema::Comparison compare_with_schema(const Subject& subject) {
  const Workload& workload = subject.workload;
  schema::Comparison comparison;
  // The API server has validated the pods too, and knows its own version better than usher does.
  if (workload.kind->is_built_into_kubernetes() && subject.is_accepted_by_api_server()) return comparison;

  const auto compare = [&](const Value& object, const Kind& kind, std::span<const PodSet> pod_sets) {
    using enum schema::Decoder;
    // The parts of a built pod are judged in that pod. Such kinds' own webhooks and clients rewrite a bare decimal.
    const bool builds_pods = std::ranges::any_of(pod_sets, &PodSet::is_built);
    // A wrapped object meets its own schema only when the wrapper's controller creates it.
    const schema::Terms terms{.decoder = kind.is_built_into_kubernetes() || builds_pods ? kKubernetes : kCrd,
                              .is_accepted = &object == workload.object && subject.is_accepted_by_api_server(),
                              .is_partial = builds_pods};
    const schema::Type* type = subject.context.schema.type_of(kind, object["apiVersion"].text());
    const std::size_t first_match = comparison.matches.size();
    if (type != nullptr) comparison.add(object, *type, terms);
    compare_pod_specs(pod_sets, type, terms, first_match, comparison);
  };
  if (workload.kind->wraps_objects()) compare(*workload.object, *workload.kind, {});
  for (const Owner& owner : workload.owners) {
    if (owner.object != workload.object || !workload.kind->wraps_objects())
      compare(*owner.object, *owner.kind, workload.pod_sets_of(owner));
  }
  return comparison;
}

}  // namespace

const schema::Comparison& Subject::schema_comparison() const { return get<compare_with_schema>(); }

}  // namespace usher::validators
