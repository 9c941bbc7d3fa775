#include "validators/pod/containers.h"

#include <algorithm>

namespace usher::validators {

std::string name_container(const Value& container) {
  return container["name"].text().empty() ? "the container" : "container " + quote(container["name"].text());
}

Resources container_limits(const Subject& subject, const Value& resources) {
  Resources limits = read_resources(resources["limits"]);
  merge(limits, subject.container_defaults().limits, Merge::kKeep);
  return limits;
}

Resources pod_limits(const Subject& subject, const PodSet& pods) {
  const Value& spec = *pods.spec;
  Resources limits = pod_total(spec["initContainers"], spec["containers"],
                               [&](const Value& resources) { return container_limits(subject, resources); });
  merge(limits, read_resources(spec["resources"]["limits"]), Merge::kReplace);
  return limits;
}

std::vector<std::string_view> volume_names(const Value& spec, const PodSet* pods) {
  std::vector<std::string_view> names;
  if (pods != nullptr) names = pods->added_volumes;
  names.reserve(names.size() + spec["volumes"].size());
  for (const Value& volume : spec["volumes"].items()) names.push_back(volume["name"].text());
  std::ranges::sort(names);
  return names;
}

}  // namespace usher::validators
