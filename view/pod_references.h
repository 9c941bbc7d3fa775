#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "view/collection.h"

// The records of the objects that a pod spec names.
namespace usher {

// Of a record without read(), rules need to know only that it exists.

struct ServiceAccount {
  static constexpr Collection kCollection{.name = "serviceaccounts",
                                          .versions = "v1",
                                          .kind = "ServiceAccount",
                                          .resource = "serviceaccounts",
                                          .scope = Collection::Scope::kNamespace,
                                          .purpose = "whether a pod's account exists"};
};

struct PriorityClass {
  static constexpr Collection kCollection{
      .name = "priorityclasses",
      .group = "scheduling.k8s.io",
      .versions = "v1",
      .kind = "PriorityClass",
      .resource = "priorityclasses",
      .fields = "value preemptionPolicy globalDefault",
      .purpose = "whether a pod's priority class exists, and what it gives the pod"};
  static PriorityClass read(const Value& object) {
    return {object["value"].integer(), object["preemptionPolicy"].text() == "Never", object["globalDefault"].is_true()};
  }

  std::optional<std::int64_t> value;  // without it, the other two are unknown
  bool never_preempts = false;
  bool is_default = false;
};

struct RuntimeClass {
  static constexpr Collection kCollection{.name = "runtimeclasses",
                                          .group = "node.k8s.io",
                                          .versions = "v1",
                                          .kind = "RuntimeClass",
                                          .resource = "runtimeclasses",
                                          .fields = "overhead scheduling",
                                          .purpose = "the overhead, selector and tolerations that it adds to a pod"};
  static RuntimeClass read(const Value& object) {
    return {read_resources(object.at("overhead.podFixed")), read_labels(object.at("scheduling.nodeSelector")),
            read_tolerations(object.at("scheduling.tolerations"))};
  }

  Resources overhead;
  Labels node_selector;
  std::vector<Toleration> tolerations;
};

constexpr Collection names_of(std::string_view kind, std::string_view resource) {
  return {.name = resource,
          .versions = "v1",
          .kind = kind,
          .resource = resource,
          .scope = Collection::Scope::kNamespace,
          .purpose = "whether one that a pod names exists; commands only, and only names",
          .names_only = true};
}

struct ConfigMap {
  static constexpr Collection kCollection = names_of("ConfigMap", "configmaps");
};

struct Secret {
  static constexpr Collection kCollection = names_of("Secret", "secrets");
};

}  // namespace usher
