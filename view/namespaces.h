#pragma once

#include <string>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "view/collection.h"

// The records of a namespace, and of the limits that it sets for its pods.
namespace usher {

// A namespace that is not in a view is unknown, not missing: files seldom list them all.
struct Namespace {
  static constexpr Collection kCollection{.name = "namespaces",
                                          .versions = "v1",
                                          .kind = "Namespace",
                                          .resource = "namespaces",
                                          // An admission policy or a house rule may read any annotation.
                                          .fields = "metadata(deletionTimestamp labels annotations)",
                                          .purpose = "namespace selectors, Pod Security, and a scheduler's annotations",
                                          .implied_by_files = true};
  static Namespace read(const Value& object);

  Labels labels;
  Labels annotations;
  bool is_terminating = false;
};

struct LimitRange {
  static constexpr Collection kCollection{
      .name = "limitranges",
      .versions = "v1",
      .kind = "LimitRange",
      .resource = "limitranges",
      .scope = Collection::Scope::kNamespace,
      .fields = "spec(limits(type defaultRequest default max min maxLimitRequestRatio))",
      .purpose = "default requests and limits, and their bounds",
      .implied_by_files = true};
  static LimitRange read(const Value& object);

  // With the defaults that the API server fills in.
  struct Item {
    bool for_pod = false;  // else for each container
    Resources default_requests;
    Resources default_limits;
    Resources least;
    Resources most;
    Resources most_ratio;
  };
  std::vector<Item> items;
};

struct ResourceQuota {
  static constexpr Collection kCollection{.name = "resourcequotas",
                                          .versions = "v1",
                                          .kind = "ResourceQuota",
                                          .resource = "resourcequotas",
                                          .scope = Collection::Scope::kNamespace,
                                          .fields = "spec(hard scopes scopeSelector)",
                                          .purpose = "the most that a namespace's pods may ask for"};
  static ResourceQuota read(const Value& object);

  Resources hard;
  std::vector<Requirement> scopes;  // the key is the scope's name
};

}  // namespace usher
