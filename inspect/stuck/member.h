#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.h"
#include "workload/kinds.h"

namespace usher::inspect::stuck {

using Seconds = std::int64_t;  // a time since 1970, or a length of time

// 0 unless it is a time as Kubernetes writes it.
Seconds seconds_of(const Value& time);

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  Seconds since = 0;
};

// A container that is not running.
struct ContainerState {
  std::string name;
  std::string image;
  std::string reason;  // for which it waits
  std::string message;
  std::string last_exit;  // such as "exit code 137 (OOMKilled)"
};

// A workload, or one of its children, pods, Kueue Workloads and PodGroups. It keeps only what tells its state.
struct Member {
  const Kind* kind = nullptr;
  std::string namespace_name;
  std::string name;
  std::string uid;
  Seconds created = 0;
  std::string phase;  // the one word in which its controller sums it up, such as Running or Initializing
  std::vector<Condition> conditions;
  bool has_status = false;
  bool has_run = false;     // its own status shows that a container has started
  bool is_refused = false;  // by its operator
  bool is_finished = false;
  bool has_failed = false;
  bool is_suspended = false;  // for a Kueue Workload: deactivated
  bool is_being_deleted = false;
  bool is_scaled_to_zero = false;
  bool has_schedule = false;
  // Its controller's words for why it is refused, has failed or is suspended.
  std::string reason;
  std::string message;
  Resources requests;  // of a pod, or of all the pods of a Kueue Workload

  // Of a pod.
  std::string node;
  std::string nominated_node;
  std::string scheduler;
  std::vector<std::string> gates;
  std::vector<std::string> volume_claims;
  std::vector<std::string> resource_claims;  // those that it names itself
  std::vector<std::string> claim_templates;  // from which no ResourceClaim has been made yet
  std::vector<ContainerState> containers;

  // Of a Kueue Workload, and for `queue` also of the object that names it.
  std::string queue;
  std::string cluster_queue;  // that has given it quota
  std::int64_t priority = 0;
  std::vector<Condition> admission_checks;

  const Condition* condition(std::string_view type) const;
  bool is(std::string_view type) const { return condition(type) != nullptr && condition(type)->status == "True"; }
  bool is_pod() const { return kind->is_pod(); }
  bool is_kueue_workload() const;
  // Job train
  std::string title() const;
};

Member member_of(const Kind& kind, const Value& object);

}  // namespace usher::inspect::stuck
