#include "cluster/queries.h"

#include "base/text.h"
#include "cluster/pools/autoscaler_status.h"

namespace usher::cluster {

kube::Config connection_config(const SourceOptions& options) {
  return kube::load_config(kube::ConfigSources::from_environment(options.kubeconfig), options.context);
}

kube::Query query_for(const Collection& collection, const SourceOptions& options) {
  kube::Query query{.group = std::string(collection.group), .resource = std::string(collection.resource)};
  for (const std::string_view version : split(collection.versions, ' ')) query.versions.emplace_back(version);
  query.page_size = 250;
  if (collection.names_only) query.detail = kube::Detail::kMetadataOnly;
  if (&collection == &KueueSettings::kCollection) {
    const std::size_t slash = options.kueue_config_map.find('/');
    query.namespace_name = options.kueue_config_map.substr(0, slash);
    query.field_selector = "metadata.name=" + options.kueue_config_map.substr(slash + 1);
  } else if (collection.scope == Collection::Scope::kOneObject) {
    query.namespace_name =
        &collection == &AutoscalerStatus::kCollection ? std::string(kAutoscalerNamespace) : options.yunikorn_namespace;
    query.field_selector = "metadata.name=" + std::string(collection.name);
  }
  return query;
}

}  // namespace usher::cluster
