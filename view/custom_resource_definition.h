#pragma once

#include <memory>
#include <string>
#include <vector>

#include "schema/schema.h"
#include "view/collection.h"

namespace usher {

// Of the CRD of a kind that usher judges, the names and types of its fields. Of any other, only its versions.
struct CustomResourceDefinition {
  // cluster/cut_down.cpp makes `type` and `types` of the OpenAPI schemas, in the notation of schema/rows.h.
  static constexpr Collection kCollection{.name = "customresourcedefinitions",
                                          .group = "apiextensions.k8s.io",
                                          .versions = "v1",
                                          .kind = "CustomResourceDefinition",
                                          .resource = "customresourcedefinitions",
                                          .fields = "spec(group names(kind) versions(name served type) types)",
                                          .purpose = "the versions and fields of the kinds that usher judges"};
  // Throws std::runtime_error if the types are damaged.
  static CustomResourceDefinition read(const Value& object);

  struct Version {
    std::string api_version;
    const schema::Type* type = nullptr;  // null if it was not kept
  };

  const Version* find(std::string_view api_version) const;

  std::vector<Version> served;
  std::shared_ptr<const void> types;  // keeps them alive
};

}  // namespace usher
