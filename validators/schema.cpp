#include "validators/schema.h"

#include "validators/config/config.h"
#include "view/custom_resource_definition.h"

namespace usher::validators {

std::string definition_name(const Kind& kind) { return kind.resource + '.' + kind.group; }

const CustomResourceDefinition* Schema::definition_of(const Kind& kind) const {
  // One CRD in a file is of use even where the others are unknown, so this does not ask whether they are known.
  const auto* objects = find(cluster_->table(CustomResourceDefinition::kCollection).by_namespace, "");
  if (objects == nullptr || kind.is_built_into_kubernetes()) return nullptr;
  const auto found = (*objects)->by_name.find(definition_name(kind));
  if (found == (*objects)->by_name.end()) return nullptr;
  return &static_cast<const Stored<CustomResourceDefinition>&>(*found->second).record;
}

const schema::Type* Schema::type_of(const Kind& kind, std::string_view api_version) const {
  const CustomResourceDefinition* definition = definition_of(kind);
  const auto* version = definition == nullptr ? nullptr : definition->find(api_version);
  return version != nullptr && version->type != nullptr ? version->type : schema::type_of(api_version, kind.name);
}

bool Schema::lacks(const Kind& kind) const {
  // A policy's kind may be one of Kubernetes' own, or come from an aggregated API server.
  return !kind.is_built_into_kubernetes() && !kind.custom && !is_config_of_kubernetes(kind) &&
         cluster_->get<CustomResourceDefinition>().lacks(definition_name(kind));
}

}  // namespace usher::validators
