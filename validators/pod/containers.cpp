#include "validators/pod/containers.h"

#include <algorithm>

namespace usher::validators {

std::string name_container(const model::Value& container) {
  return container["name"].text().empty() ? "the container" : "container " + model::quote(container["name"].text());
}

ContainerDefaults container_defaults(const Subject& subject) {
  ContainerDefaults defaults;
  for (const auto& [name, range] : subject.known<model::LimitRange>().all()) {
    for (const model::LimitRange::Item& item : range->items) {
      merge(defaults.requests, item.default_requests, model::Merge::kSmaller);
      merge(defaults.limits, item.default_limits, model::Merge::kSmaller);
    }
  }
  return defaults;
}

model::Resources container_limits(const model::Value& resources, const ContainerDefaults& defaults) {
  model::Resources limits = model::read_resources(resources["limits"]);
  merge(limits, defaults.limits, model::Merge::kKeep);
  return limits;
}

model::Resources pod_limits(const Subject& subject, const model::PodSet& pods, const ContainerDefaults& defaults) {
  const model::Value& spec = *pods.spec;
  model::Resources limits =
      model::pod_total(spec["initContainers"], spec["containers"],
                       [&](const model::Value& resources) { return container_limits(resources, defaults); });
  merge(limits, model::read_resources(spec["resources"]["limits"]), model::Merge::kReplace);
  if (const model::RuntimeClass* runtime = subject.runtime_class(pods)) {
    for (model::Resource& limit : limits) limit.amount = limit.amount + amount_of(runtime->overhead, limit.name);
  }
  return limits;
}

std::vector<std::string_view> volume_names(const model::Value& spec, const model::PodSet* pods) {
  std::vector<std::string_view> names;
  if (pods != nullptr) names = pods->added_volumes;
  for (const model::Value& volume : spec["volumes"].items()) names.push_back(volume["name"].text());
  std::ranges::sort(names);
  return names;
}

}  // namespace usher::validators
