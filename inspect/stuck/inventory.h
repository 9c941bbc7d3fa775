#pragma once

#include <deque>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "inspect/live/api.h"
#include "inspect/stuck/member.h"
#include "policy/policy.h"

namespace usher::inspect::stuck {

struct Event {
  std::string reason;
  std::string message;
  Seconds time = 0;
  bool is_from_karpenter = false;  // it shares the reason FailedScheduling with the scheduler
};

// What has happened to the workloads of a cluster, read with one list for each kind.
class Inventory {
 public:
  using Visitor = std::function<void(const Member& member, const Value& object)>;
  enum class Sight { kNothing, kOneNamespace, kAllNamespaces };

  // No namespace means all of them. `visit` is shown each object of a kind that usher judges, and `start_over` is
  // called before each kind and again if its list starts over. Returns whether any such kind could be listed.
  bool read(live::Api& api, const Policy& policy, const std::string& namespace_name, std::vector<cluster::Gap>& gaps,
            const Visitor& visit = {}, const std::function<void(const Kind&)>& start_over = {});

  const std::deque<Member>& members() const { return members_; }
  // The object first, and then all that it has led to.
  std::vector<const Member*> chain_of(const Member& top) const;
  const std::vector<const Member*>& children_of(const Member& owner) const;

  // The latest event of each reason, newest first. The object may be gone.
  std::span<const Event> events_of(std::string_view uid) const;
  // The same for a PersistentVolumeClaim or a NodeClaim, which a pod knows only by name.
  std::span<const Event> events_of(std::string_view kind, std::string_view namespace_name, std::string_view name) const;
  // Null if there is none.
  const Event* event(const Member& member, std::string_view reason) const;

  bool knows_pods() const { return knows_pods_; }
  // False also if a kind that stands between this one and its pods could not be read.
  bool sees_pods_of(const Kind& kind) const;
  Sight kueue_workloads() const { return kueue_workloads_; }

 private:
  std::optional<cluster::Gap> read_kind(live::Api& api, const Kind& kind, const std::string& namespace_name,
                                        const Visitor& visit, const std::function<void(const Kind&)>& start_over);
  void read_kueue_workloads(live::Api& api, const std::string& namespace_name, std::vector<cluster::Gap>& gaps);
  void read_events(live::Api& api, const std::string& namespace_name, std::vector<cluster::Gap>& gaps);
  void read_go_betweens(live::Api& api, const Policy& policy, const std::string& namespace_name);
  void link_children();
  void add_event(const Value& object);

  std::deque<Member> members_;
  std::deque<std::vector<std::string>> owners_;  // the uids, for each member
  ByName<std::vector<const Member*>> children_;
  // The groups and kinds of all controlling owners. Those that usher does not judge may stand between two that it does.
  std::set<std::pair<std::string, std::string>> owner_kinds_;
  std::deque<Kind> go_betweens_;
  std::set<std::string, std::less<>> unread_go_betweens_;
  ByName<std::vector<Event>> events_;
  bool knows_pods_ = false;
  bool names_node_claims_ = false;
  Sight kueue_workloads_ = Sight::kNothing;
};

}  // namespace usher::inspect::stuck
