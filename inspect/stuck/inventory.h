#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "cluster/reader.h"
#include "policy/policy.h"

// What has happened to the workloads of a cluster, read with one list for each kind.
namespace usher::inspect::stuck {

using Seconds = std::int64_t;  // since 1970

// 0 unless it is a time as Kubernetes writes it.
Seconds seconds_of(const Value& time);

struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  Seconds since = 0;
};

struct Event {
  std::string reason;
  std::string message;
  Seconds time = 0;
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
  std::string phase;
  bool is_finished = false;
  bool has_failed = false;
  bool is_suspended = false;  // for a Workload: deactivated
  bool is_being_deleted = false;
  std::vector<Condition> conditions;
  Resources requests;  // of a pod, or of all the pods of a Workload

  // Of a pod.
  std::string node;
  std::string scheduler;
  std::vector<std::string> gates;
  std::vector<std::string> claims;
  std::vector<ContainerState> containers;

  // Of a Workload, and for `queue` also of the object that names it.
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

class Inventory {
 public:
  using Visitor = std::function<void(const Member& member, const Value& object)>;

  // No namespace means all of them. `visit` is shown each object of a kind that usher judges, and `start_over` is
  // called before each kind and again if its list starts over. Returns whether any such kind could be listed.
  bool read(cluster::Reader& reader, const Policy& policy, const std::string& namespace_name,
            std::vector<cluster::Gap>& gaps, const Visitor& visit = {},
            const std::function<void(const Kind&)>& start_over = {});

  // The object first, and then all that it has led to.
  std::vector<const Member*> chain_of(const Member& top) const;
  const std::vector<const Member*>& children_of(const Member& owner) const;
  // The latest event of this reason, or null.
  const Event* event(const Member& member, std::string_view reason) const;
  const Event* claim_event(const Member& pod, std::string_view claim) const;
  const std::deque<Member>& members() const { return members_; }
  bool knows_kueue_workloads() const { return knows_kueue_workloads_; }

 private:
  std::optional<cluster::Gap> read_kind(cluster::Reader& reader, const Kind& kind, const std::string& namespace_name,
                                        const Visitor& visit, const std::function<void(const Kind&)>& start_over);
  void read_events(cluster::Reader& reader, const std::string& namespace_name, std::vector<cluster::Gap>& gaps);

  std::deque<Member> members_;
  std::deque<std::vector<std::string>> owners_;  // of each member
  ByName<std::vector<const Member*>> children_;
  ByName<Event> events_;
  bool knows_kueue_workloads_ = false;
};

}  // namespace usher::inspect::stuck
