#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/user.h"
#include "cluster/store.h"
#include "diagnostic/decision.h"
#include "validators/request.h"

namespace usher::testing {

using Json = nlohmann::json;
using Ids = std::vector<std::string>;

// YAML as kubectl would send it.
Json object_of(std::string_view yaml);
// `change` is YAML, merged in as RFC 7386 does.
Json with(Json object, std::string_view change);
// Each argument is the inside of a YAML flow map.
Json job(std::string_view metadata = {}, std::string_view pod_metadata = {}, std::string_view pod_spec = {},
         std::string_view spec = {});

// A policy, a cluster and a user, against which objects in the namespace ml are judged. Most tests write only the
// fields that matter to them, so pod/missing-field is off unless the policy says `rules: {}`. All other rules run.
struct Trial {
  explicit Trial(std::string_view policy_yaml = {}, std::string_view cluster_yaml = {});

  // Adds objects to the cluster, and makes their collections known.
  void add(std::string_view cluster_yaml);
  void forget(const Collection& collection);

  Decision decide(validators::Door door, const Json& object, const Json& before = {}) const;
  Decision check(const Json& object) const { return decide(validators::Door::kFile, object); }
  // As an API server does: /mutate, then /validate on the patched object, which is left in `object`.
  Decision admit(Json& object, const Json& before = {}) const;

  Policy policy;
  ClusterView cluster;
  User user{"alice", {"ml"}};
  bool view_is_fresh = true;

 private:
  std::shared_ptr<cluster::Store> store_;
};

std::string example(std::string_view file);
// "E family/rule" or "W family/rule" for each finding.
Ids found(const Decision& decision);
// All messages and hints.
std::string said(const Decision& decision);

}  // namespace usher::testing
