#include "view/namespaces.h"

#include "base/keys.h"

namespace usher {

Namespace Namespace::read(const Value& object) {
  const Value& metadata = object["metadata"];
  Namespace record{read_labels(metadata["labels"]), read_labels(metadata["annotations"]),
                   metadata["deletionTimestamp"].is_set()};
  // The API server adds it, and a file seldom has it.
  if (!label_value(record.labels, keys::kNamespaceName)) {
    record.labels.emplace_back(keys::kNamespaceName, metadata["name"].text());
  }
  return record;
}

LimitRange LimitRange::read(const Value& object) {
  LimitRange range;
  for (const Value& limits : object.at("spec.limits").items()) {
    const std::string_view type = limits["type"].string();
    if (type != "Container" && type != "Pod") continue;
    Item& item = range.items.emplace_back(Item{.for_pod = type == "Pod",
                                               .least = read_resources(limits["min"]),
                                               .most = read_resources(limits["max"]),
                                               .most_ratio = read_resources(limits["maxLimitRequestRatio"])});
    if (item.for_pod) continue;
    item.default_limits = read_resources(limits["default"]);
    merge(item.default_limits, item.most, Merge::kKeep);
    item.default_requests = read_resources(limits["defaultRequest"]);
    merge(item.default_requests, item.default_limits, Merge::kKeep);
    merge(item.default_requests, item.least, Merge::kKeep);
  }
  return range;
}

ResourceQuota ResourceQuota::read(const Value& object) {
  const Value& spec = object["spec"];
  ResourceQuota quota{read_resources(spec["hard"])};
  for (const Value& scope : spec["scopes"].items()) {
    quota.scopes.push_back({.key = std::string(scope.text()), .op = Operator::kExists});
  }
  for (const Value& expression : spec.at("scopeSelector.matchExpressions").items()) {
    quota.scopes.emplace_back(read_requirement(expression)).key = expression["scopeName"].text();
  }
  return quota;
}

}  // namespace usher
