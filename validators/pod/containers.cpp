#include "validators/pod/containers.h"

#include <algorithm>

namespace usher::validators {

std::string name_container(const model::Value& container) {
  return container["name"].text().empty() ? "the container" : "container " + model::quote(container["name"].text());
}

model::Resources container_limits(const Subject& subject, const model::Value& resources) {
  model::Resources limits = model::read_resources(resources["limits"]);
  merge(limits, subject.container_defaults().limits, model::Merge::kKeep);
  return limits;
}

model::Resources pod_limits(const Subject& subject, const model::PodSet& pods) {
  const model::Value& spec = *pods.spec;
  model::Resources limits =
      model::pod_total(spec["initContainers"], spec["containers"],
                       [&](const model::Value& resources) { return container_limits(subject, resources); });
  merge(limits, model::read_resources(spec["resources"]["limits"]), model::Merge::kReplace);
  if (const model::RuntimeClass* runtime = subject.runtime_class(pods)) {
    for (model::Resource& limit : limits) limit.amount = limit.amount + amount_of(runtime->overhead, limit.name);
  }
  return limits;
}

std::vector<std::string_view> volume_names(const model::Value& spec, const model::PodSet* pods) {
  std::vector<std::string_view> names;
  if (pods != nullptr) names = pods->added_volumes;
  names.reserve(names.size() + spec["volumes"].size());
  for (const model::Value& volume : spec["volumes"].items()) names.push_back(volume["name"].text());
  std::ranges::sort(names);
  return names;
}

}  // namespace usher::validators
