#include "inspect/stuck/inventory.h"

#include <fmt/format.h>

#include <array>
#include <unordered_set>

#include "base/names.h"
#include "inspect/live/find_object.h"

namespace usher::inspect::stuck {
namespace {

// Of the events that are no warnings, these tell what an autoscaler does, or that work has run.
constexpr auto kNormalReasons =
    std::to_array<std::string_view>({"TriggeredScaleUp", "NotTriggerScaleUp", "Nominated", "Started",
                                     "SuccessfulCreate", "Completed", "AllJobsCompleted"});

std::string key_by_name(std::string_view kind, std::string_view namespace_name, std::string_view name) {
  return fmt::format("{} {}/{}", kind, namespace_name, name);
}

std::vector<std::string> owners_of(const Value& object) {
  const Value& metadata = object["metadata"];
  std::vector<std::string> owners;
  for (const Value& owner : metadata["ownerReferences"].items()) owners.emplace_back(owner["uid"].text());
  if (const Value& job = metadata["labels"]["kueue.x-k8s.io/job-uid"]; job.is_set()) owners.emplace_back(job.text());
  return owners;
}

}  // namespace

std::optional<cluster::Gap> Inventory::read_kind(live::Api& api, const Kind& kind, const std::string& namespace_name,
                                                 const Visitor& visit,
                                                 const std::function<void(const Kind&)>& start_over) {
  const auto begin = [&, size = members_.size()] {
    members_.resize(size);
    owners_.resize(size);
    if (start_over) start_over(kind);
  };
  return api.list(kind, namespace_name, begin, [&](const Value& object) {
    members_.push_back(member_of(kind, object));
    owners_.push_back(owners_of(object));
    for (const Value& owner : object.at("metadata.ownerReferences").items()) {
      const std::string_view version = owner["apiVersion"].text();
      if (const std::size_t slash = version.find('/'); slash != std::string_view::npos && owner["controller"].is_true())
        owner_kinds_.emplace(version.substr(0, slash), owner["kind"].text());
    }
    if (visit) visit(members_.back(), object);
  });
}

// Those of other namespaces hold quota too.
void Inventory::read_kueue_workloads(live::Api& api, const std::string& namespace_name,
                                     std::vector<cluster::Gap>& gaps) {
  std::optional<cluster::Gap> gap = read_kind(api, live::kueue_workload_kind(), "", {}, {});
  if (!gap) {
    kueue_workloads_ = Sight::kAllNamespaces;
    return;
  }
  if (!gap->absent() && !namespace_name.empty() &&
      !read_kind(api, live::kueue_workload_kind(), namespace_name, {}, {})) {
    gap->resource = "Kueue's Workloads of other namespaces";
    kueue_workloads_ = Sight::kOneNamespace;
  }
  gaps.push_back(std::move(*gap));
}

// Katib's Trials stand between an Experiment and its Jobs, and Knative's objects below an InferenceService.
void Inventory::read_go_betweens(live::Api& api, const Policy& policy, const std::string& namespace_name) {
  constexpr std::size_t kMostKinds = 32;
  std::set<std::pair<std::string, std::string>> tried;
  for (const Kind* kind : all_kinds(policy.kinds)) tried.emplace(kind->group, kind->name);
  while (go_betweens_.size() < kMostKinds) {
    const auto next = std::ranges::find_if(owner_kinds_, [&](const auto& kind) { return !tried.contains(kind); });
    if (next == owner_kinds_.end()) return;
    const auto& [group, name] = *tried.insert(*next).first;
    // Anyone can write an owner reference.
    if (!dns_subdomain_error(group).empty() || !dns_subdomain_error(lower(name)).empty()) continue;
    const Kind& kind = go_betweens_.emplace_back(Kind{.group = group, .name = name, .resource = lower(name) + 's'});
    if (read_kind(api, kind, namespace_name, {}, {})) unread_go_betweens_.insert(name);
  }
}

void Inventory::link_children() {
  children_.clear();
  for (std::size_t at = 0; at < members_.size(); ++at) {
    for (const std::string& owner : owners_[at]) {
      std::vector<const Member*>& children = children_[owner];
      if (children.empty() || children.back() != &members_[at]) children.push_back(&members_[at]);
    }
  }
}

void Inventory::add_event(const Value& object) {
  const Value& about = object["involvedObject"];
  const std::string_view kind = about["kind"].text();
  const std::string_view reason = object["reason"].text();
  const bool goes_by_name = kind == "PersistentVolumeClaim" || kind == "NodeClaim";
  if (object["type"].text() != "Warning" && !goes_by_name && !contains(kNormalReasons, reason)) return;
  const std::string_view message = object["message"].text();
  Event event{std::string(reason), std::string(message),
              std::max({seconds_of(object["lastTimestamp"]), seconds_of(object["eventTime"]),
                        seconds_of(object.at("series.lastObservedTime"))}),
              object.at("source.component").text() == "karpenter" || message.starts_with("Failed to schedule pod")};
  if (event.time == 0) event.time = seconds_of(object.at("metadata.creationTimestamp"));
  names_node_claims_ = names_node_claims_ || reason == "Nominated";

  std::vector<Event>& events = events_[goes_by_name ? key_by_name(kind, about["namespace"].text(), about["name"].text())
                                                    : std::string(about["uid"].text())];
  const auto same = std::ranges::find_if(events, [&](const Event& known) {
    return known.reason == event.reason && known.is_from_karpenter == event.is_from_karpenter;
  });
  if (same != events.end()) {
    if (same->time > event.time) return;
    events.erase(same);
  }
  const auto place = std::ranges::find_if(events, [&](const Event& known) { return known.time <= event.time; });
  events.insert(place, std::move(event));
}

void Inventory::read_events(live::Api& api, const std::string& namespace_name, std::vector<cluster::Gap>& gaps) {
  const auto read_in = [&](const std::string& name) {
    return api.list(
        {.name = "Event", .resource = "events"}, name, [] {}, [&](const Value& event) { add_event(event); });
  };
  if (std::optional<cluster::Gap> gap = read_in(namespace_name)) gaps.push_back(std::move(*gap));
  // A NodeClaim has no namespace, so its events go to "default". They only add detail, for those who may read them.
  if (names_node_claims_ && !namespace_name.empty() && namespace_name != "default") read_in("default");
}

bool Inventory::read(live::Api& api, const Policy& policy, const std::string& namespace_name,
                     std::vector<cluster::Gap>& gaps, const Visitor& visit,
                     const std::function<void(const Kind&)>& start_over) {
  bool listed_any = false;
  for (const Kind* kind : all_kinds(policy.kinds)) {
    if (std::optional<cluster::Gap> gap = read_kind(api, *kind, namespace_name, visit, start_over)) {
      gaps.push_back(std::move(*gap));
    } else {
      listed_any = true;
      knows_pods_ = knows_pods_ || kind->is_pod();
    }
  }
  link_children();
  const auto may_have_go_between = [&](const Member& member) {
    const Kind& kind = *member.kind;
    if (kind.is_built_into_kubernetes() || kind.makes_no_pods || kind.is_run_by_others || member.is_finished)
      return false;
    return !kind.makes.empty() || (!member.is_suspended && children_of(member).empty());
  };
  if (std::ranges::any_of(members_, may_have_go_between)) read_go_betweens(api, policy, namespace_name);
  read_kueue_workloads(api, namespace_name, gaps);
  read_events(api, namespace_name, gaps);
  link_children();
  return listed_any;
}

bool Inventory::sees_pods_of(const Kind& kind) const {
  return knows_pods_ &&
         std::ranges::none_of(kind.makes, [&](const std::string& name) { return unread_go_betweens_.contains(name); });
}

const std::vector<const Member*>& Inventory::children_of(const Member& owner) const {
  static const std::vector<const Member*> none;
  const auto* children = find(children_, owner.uid);
  return children == nullptr ? none : *children;
}

std::vector<const Member*> Inventory::chain_of(const Member& top) const {
  std::vector<const Member*> chain{&top};
  // Owner references can form a loop.
  std::unordered_set<std::string_view> seen{top.uid};
  for (std::size_t at = 0; at < chain.size(); ++at) {
    // A CronJob's earlier runs say nothing about the next.
    if (at > 0 && chain[at]->is_finished && !top.is_finished) continue;
    for (const Member* child : children_of(*chain[at])) {
      if (seen.insert(child->uid).second) chain.push_back(child);
    }
  }
  return chain;
}

std::span<const Event> Inventory::events_of(std::string_view uid) const {
  const std::vector<Event>* events = find(events_, uid);
  return events == nullptr ? std::span<const Event>() : *events;
}

std::span<const Event> Inventory::events_of(std::string_view kind, std::string_view namespace_name,
                                            std::string_view name) const {
  return events_of(key_by_name(kind, namespace_name, name));
}

const Event* Inventory::event(const Member& member, std::string_view reason) const {
  const std::span<const Event> events = events_of(member.uid);
  const auto found = std::ranges::find(events, reason, &Event::reason);
  return found == events.end() ? nullptr : &*found;
}

}  // namespace usher::inspect::stuck
