#include "inspect/stuck/turn.h"

#include <fmt/format.h>

#include <map>

#include "inspect/stuck/observe.h"

namespace usher::inspect::stuck {
namespace {

constexpr std::size_t kMostNames = 5;

using Shares = std::vector<std::pair<Quantity, std::string>>;

// "a (8), b (4) and 3 more", largest first.
std::string shares_text(Shares shares, bool with_amounts) {
  std::ranges::stable_sort(shares, std::greater(), [](const auto& share) { return share.first; });
  std::vector<std::string> names;
  names.reserve(shares.size());
  for (const auto& [amount, name] : shares)
    names.push_back(with_amounts ? fmt::format("{} ({})", name, amount.text()) : name);
  return list_of(views_of(names), kMostNames);
}

std::string cluster_queue_of(const Member& workload, const ClusterView& view) {
  if (!workload.cluster_queue.empty()) return workload.cluster_queue;
  const LocalQueue* queue = view.get<LocalQueue>(workload.namespace_name).find(workload.queue);
  return queue == nullptr ? std::string() : queue->cluster_queue;
}

// The pods of the namespace, or the Workloads of the same ClusterQueue.
std::vector<const Member*> rivals_of(const Member& own, const Facts& facts) {
  const std::string cluster_queue = cluster_queue_of(own, facts.view);
  std::vector<const Member*> rivals;
  for (const Member& other : facts.inventory.members()) {
    if (other.kind != own.kind || other.is_finished || other.is_suspended || other.uid == own.uid) continue;
    const bool shares_queue = cluster_queue.empty()
                                  ? other.namespace_name == own.namespace_name && other.queue == own.queue
                                  : cluster_queue_of(other, facts.view) == cluster_queue;
    if (own.is_pod() || shares_queue) rivals.push_back(&other);
  }
  return rivals;
}

bool holds_its_share(const Member& member) { return !member.cluster_queue.empty() || !member.node.empty(); }

// Empty if none of the rivals holds it.
std::string holders_text(std::span<const Member* const> rivals, std::string_view resource) {
  Shares holders;
  for (const Member* rival : rivals) {
    const Quantity amount = amount_of(rival->requests, resource);
    if (!holds_its_share(*rival) || (!resource.empty() && amount.is_zero())) continue;
    holders.emplace_back(amount, fmt::format("{} {}/{}", rival->kind->name, rival->namespace_name, rival->name));
  }
  if (holders.empty()) return {};
  return fmt::format("{} is held by {}", resource.empty() ? "the quota" : printable(resource),
                     shares_text(std::move(holders), !resource.empty()));
}

// Kueue passes over a Workload that it can never admit.
std::int64_t count_ahead(const Member& own, std::span<const Member* const> rivals, const Facts& facts) {
  const Decision no_findings;
  return std::ranges::count_if(rivals, [&](const Member* rival) {
    if (holds_its_share(*rival) || std::pair(-rival->priority, rival->created) >= std::pair(-own.priority, own.created))
      return false;
    const std::optional<Observation> seen =
        observe_kueue(*rival, {facts.inventory, facts.view, no_findings, facts.now});
    return seen && seen->state == State::kWaiting;
  });
}

// What a ClusterQueue's status says of one resource in one flavor.
struct Reservation {
  Quantity total;
  Quantity borrowed;
};
using FlavorAndResource = std::pair<std::string, std::string>;
using Reservations = std::map<std::string, std::map<FlavorAndResource, Reservation>, std::less<>>;

Reservations read_reservations(live::Api& api) {
  const Kind kind{.group = std::string(kKueueGroup), .name = "ClusterQueue", .resource = "clusterqueues"};
  const auto amount = [](const Value& text) { return Quantity::parse(text.text()).value_or(Quantity()); };
  Reservations by_queue;
  api.list(
      kind, "", [] {},
      [&](const Value& queue) {
        auto& reservations = by_queue[std::string(queue.at("metadata.name").text())];
        for (const Value& flavor : queue.at("status.flavorsReservation").items()) {
          for (const Value& resource : flavor["resources"].items()) {
            reservations[FlavorAndResource(flavor["name"].text(), resource["name"].text())] = {
                amount(resource["total"]), amount(resource["borrowed"])};
          }
        }
      });
  return by_queue;
}

// A line for each quota of the queue that others in its cohort have borrowed from.
std::vector<std::string> borrowers_lines(const Observation& wait, const ClusterView& view, live::Api& api) {
  const std::string name = cluster_queue_of(*wait.member, view);
  const ClusterQueue* own = view.get<ClusterQueue>().find(name);
  if (own == nullptr || own->cohorts.empty()) return {};
  Reservations reservations = read_reservations(api);
  std::vector<std::string> lines;
  const auto describe = [&](const std::string& flavor, const Quota& quota) {
    const FlavorAndResource key(flavor, quota.resource);
    Shares borrowers;
    for (const auto& [other_name, other] : view.get<ClusterQueue>().all()) {
      if (other == own || other->cohorts.empty() || other->cohorts.front() != own->cohorts.front()) continue;
      const Quantity borrowed = reservations[std::string(other_name)][key].borrowed;
      if (!borrowed.is_zero()) borrowers.emplace_back(borrowed, other_name);
    }
    const Quantity used = reservations[name][key].total;
    if (borrowers.empty() || used >= quota.nominal || quota.lending_limit.is_zero()) return;
    lines.push_back(
        fmt::format("{} uses {} of its own {} {} in the flavor {}, and others in its cohort have borrowed: {}",
                    "the ClusterQueue " + quote(name), used.text(), quota.nominal.text(), printable(quota.resource),
                    quote(flavor), shares_text(std::move(borrowers), true)));
  };
  for (const ResourceGroup& group : own->resource_groups) {
    for (const FlavorQuotas& flavor : group.flavors) {
      for (const Quota& quota : flavor.quotas) {
        const bool is_awaited = wait.resource.empty() ? !amount_of(wait.member->requests, quota.resource).is_zero()
                                                      : quota.resource == wait.resource;
        if (is_awaited) describe(flavor.flavor, quota);
      }
    }
  }
  return lines;
}

}  // namespace

std::vector<std::string> describe_turn(const Observation& wait, const Facts& facts, live::Api& api) {
  if (wait.state != State::kWaiting || wait.member == nullptr) return {};
  const Member& own = *wait.member;
  if (own.is_pod() && !wait.resource.empty()) {
    const std::string holders = holders_text(rivals_of(own, facts), wait.resource);
    return {holders.empty() ? fmt::format("no pod of this namespace holds {}", printable(wait.resource))
                            : "in this namespace, " + holders};
  }
  if (wait.finding.rule != "quota") return {};

  const std::vector<const Member*> rivals = rivals_of(own, facts);
  const bool sees_all = facts.inventory.kueue_workloads() == Inventory::Sight::kAllNamespaces &&
                        !cluster_queue_of(own, facts.view).empty();
  const std::string scope = sees_all ? "" : "in this namespace, ";
  std::vector<std::string> lines = borrowers_lines(wait, facts.view, api);
  if (const std::string holders = holders_text(rivals, wait.resource); !holders.empty())
    lines.insert(lines.begin(), scope + holders);
  const std::int64_t ahead = count_ahead(own, rivals, facts);
  lines.push_back(fmt::format("{}{} {} ahead of it", scope, ahead == 0 ? "no workload" : count_of(ahead, "workload"),
                              ahead <= 1 ? "waits" : "wait"));
  return lines;
}

}  // namespace usher::inspect::stuck
