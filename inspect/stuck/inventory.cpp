#include "inspect/stuck/inventory.h"

#include <fmt/format.h>

#include <unordered_set>

#include "inspect/live/find_object.h"
#include "inspect/live/stored.h"

namespace usher::inspect::stuck {
namespace {

// A pod joins a PodGroup by its name, and a group of Kueue's by a label.
std::string group_key(std::string_view namespace_name, std::string_view name) {
  return fmt::format("{}/{}", namespace_name, name);
}

std::vector<std::string> owners_of(const Value& object) {
  const Value& metadata = object["metadata"];
  std::vector<std::string> owners;
  for (const Value& owner : metadata["ownerReferences"].items()) owners.emplace_back(owner["uid"].text());
  if (const Value& job = metadata["labels"]["kueue.x-k8s.io/job-uid"]; job.is_set()) owners.emplace_back(job.text());
  return owners;
}

std::string event_key(std::string_view uid, std::string_view reason) { return fmt::format("{} {}", uid, reason); }

}  // namespace

std::optional<cluster::Gap> Inventory::read_kind(cluster::Reader& reader, const Kind& kind,
                                                 const std::string& namespace_name, const Visitor& visit,
                                                 const std::function<void(const Kind&)>& start_over) {
  const auto begin = [&, size = members_.size()] {
    members_.resize(size);
    owners_.resize(size);
    if (start_over) start_over(kind);
  };
  return reader.list(reader.query_of(kind, namespace_name), begin, [&](const Value& object) {
    members_.push_back(member_of(kind, object));
    owners_.push_back(owners_of(object));
    if (visit) visit(members_.back(), object);
  });
}

void Inventory::read_events(cluster::Reader& reader, const std::string& namespace_name,
                            std::vector<cluster::Gap>& gaps) {
  const auto keep = [&](const Value& event) {
    const Value& about = event["involvedObject"];
    const bool is_of_claim = about["kind"].text() == "PersistentVolumeClaim";
    const std::string_view reason = event["reason"].text();
    if (event["type"].text() != "Warning" && !is_of_claim && reason != "TriggeredScaleUp") return;
    const Seconds time =
        std::max({seconds_of(event["lastTimestamp"]), seconds_of(event["eventTime"]),
                  seconds_of(event.at("series.lastObservedTime")), seconds_of(event.at("metadata.creationTimestamp"))});
    Event& latest = events_[is_of_claim ? group_key(about["namespace"].text(), about["name"].text())
                                        : event_key(about["uid"].text(), reason)];
    if (time >= latest.time) latest = {std::string(reason), std::string(event["message"].text()), time};
  };
  if (auto gap = reader.list(reader.query_of({.resource = "events"}, namespace_name), [] {}, keep))
    gaps.push_back(std::move(*gap));
}

bool Inventory::read(cluster::Reader& reader, const Policy& policy, const std::string& namespace_name,
                     std::vector<cluster::Gap>& gaps, const Visitor& visit,
                     const std::function<void(const Kind&)>& start_over) {
  bool listed_any = false;
  for (const Kind* kind : live::judged_kinds(policy)) {
    std::optional<cluster::Gap> gap = read_kind(reader, *kind, namespace_name, visit, start_over);
    gap ? gaps.push_back(std::move(*gap)) : void(listed_any = true);
  }
  // Those of other namespaces hold quota too.
  std::optional<cluster::Gap> gap = read_kind(reader, live::kueue_workload_kind(), "", {}, {});
  if (gap && !gap->absent() && !namespace_name.empty()) {
    gap->resource = "Kueue's Workloads of other namespaces";
    gap = read_kind(reader, live::kueue_workload_kind(), namespace_name, {}, {}).value_or(*gap);
    knows_kueue_workloads_ = gap->resource.starts_with("Kueue's");
  }
  gap ? gaps.push_back(std::move(*gap)) : void(knows_kueue_workloads_ = true);
  read_events(reader, namespace_name, gaps);
  for (std::size_t at = 0; at < members_.size(); ++at) {
    for (const std::string& owner : owners_[at]) {
      std::vector<const Member*>& children = children_[owner];
      if (children.empty() || children.back() != &members_[at]) children.push_back(&members_[at]);
    }
  }
  return listed_any;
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

const Event* Inventory::event(const Member& member, std::string_view reason) const {
  return find(events_, event_key(member.uid, reason));
}

const Event* Inventory::claim_event(const Member& pod, std::string_view claim) const {
  return find(events_, group_key(pod.namespace_name, claim));
}

}  // namespace usher::inspect::stuck
