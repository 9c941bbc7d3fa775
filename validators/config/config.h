#pragma once

#include "validators/subject.h"

// The family `config` judges the administrator's Kueue objects, and the family `device` claims and their classes. To
// the judge, each is a workload without pods.
namespace usher::validators {

// Null for any other kind.
const Kind* find_config_kind(std::string_view api_version, std::string_view kind);
// Null unless `kind` came from find_config_kind().
const Collection* config_collection(const Kind& kind);
// Whether it is such a kind, and Kubernetes serves it without a CRD.
bool is_config_of_kubernetes(const Kind& kind);

inline bool is_config(const Subject& subject) { return config_collection(*subject.workload.kind) != nullptr; }

template <class Record>
bool is_a(const Subject& subject) {
  return config_collection(*subject.workload.kind) == &Record::kCollection;
}

// Null unless the nodes are known, and today's nodes prove something.
inline const NodeIndex* lasting_nodes(const Subject& subject) {
  return subject.policy.nodes.all_on_demand ? nullptr : subject.cluster.nodes.get();
}

// Whether nodes may come that are unlike any of today's.
inline bool may_gain_other_nodes(const Subject& subject) {
  return subject.policy.nodes.all_on_demand || !subject.policy.nodes.pools_on_demand.empty() ||
         subject.get<read_supply>().has_pools();
}

}  // namespace usher::validators
