#include "cluster/live/cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cluster/heap.h"

namespace usher::cluster {
namespace {

// Whether an index made for one layout would mislead a rule that reads the other's Topologies.
bool levels_differ(const NodeLayout& indexed, const NodeLayout& current) {
  return std::ranges::any_of(current.topology_levels, [&](const auto& topology) {
    const auto found = indexed.topology_levels.find(topology.first);
    return found != indexed.topology_levels.end() && found->second != topology.second;
  });
}

}  // namespace

Cache::Cache(Timing timing, WatchLog log)
    : timing_(timing), log_(std::move(log)), settle_by_(Clock::now() + timing.settle) {
  store_.set_live();
  view_ = store_.view(nullptr);
  for (const CollectionInfo& collection : collections()) health_[collection.id].problem = "not listed yet";
  publish_status();
  view_maker_ = std::jthread([this](const std::stop_token& stop) { make_views(stop); });
  index_maker_ = std::jthread([this](const std::stop_token& stop) { make_indexes(stop); });
}

ViewPointer Cache::view() const {
  const std::lock_guard lock(published_mutex_);
  return view_;
}

std::vector<ResourceStatus> Cache::status() const {
  const std::lock_guard lock(published_mutex_);
  return status_;
}

void Cache::list_begins(Collection collection) {
  const std::lock_guard lock(mutex_);
  store_.mark(collection);
}

void Cache::list_ends(Collection collection) {
  {
    const std::lock_guard lock(mutex_);
    if (store_.sweep(collection)) note_change(collection);
  }
  return_free_memory();
}

void Cache::put(Collection collection, const model::Value& object) {
  const std::lock_guard lock(mutex_);
  if (store_.put(collection, object)) note_change(collection);
}

void Cache::erase(Collection collection, const model::Value& object) {
  const std::lock_guard lock(mutex_);
  if (store_.erase(collection, Store::key_of(collection, object))) note_change(collection);
}

void Cache::watching(Collection collection, const std::string& version) {
  const std::lock_guard lock(mutex_);
  Health& health = health_[collection];
  if (health.problem.empty()) return;
  health = {.heard = true, .version = version};
  tell(collection, fmt::format("watching {}", version));
  set_known(collection, true);
}

void Cache::failed(Collection collection, kube::WatchFailure fault, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  Health& health = health_[collection];
  if (health.fault != fault) tell(collection, fault == kube::WatchFailure::kAbsent ? "not installed" : cause);
  if (!health.fault) health.stale_at = Clock::now() + timing_.stale;
  health.heard = true;
  health.fault = fault;
  health.problem = cause;
  if (fault != kube::WatchFailure::kBroken) health.absent = fault == kube::WatchFailure::kAbsent;
  set_known(collection, fault == kube::WatchFailure::kBroken && store_.known(collection));
}

bool Cache::contains(Collection collection, const std::string& key) const {
  const std::lock_guard lock(mutex_);
  return store_.contains(collection, key);
}

std::string Cache::served_version(Collection collection) const {
  const std::lock_guard lock(mutex_);
  return health_[collection].version;
}

void Cache::put_provisional(Collection collection, const model::Value& object) {
  const std::lock_guard lock(mutex_);
  provisional_.push_back({collection, Store::key_of(collection, object), Clock::now() + timing_.provisional});
  if (store_.put_provisional(collection, object)) note_change(collection);
}

ViewPointer Cache::fresh_view() {
  const std::lock_guard lock(mutex_);
  if (view_outdated_) publish();
  return view();
}

void Cache::tell(Collection collection, std::string_view event) {
  if (log_) log_(info(collection).name, event);
}

void Cache::wake_threads() {
  ++wakes_;
  wake_.notify_all();
}

void Cache::note_change(Collection collection) {
  if (collection == Collection::kNodes) {
    want_index(timing_.nodes_quiet);
  } else if (!std::exchange(view_outdated_, true)) {
    wake_threads();
  }
}

void Cache::want_index(Clock::duration quiet) {
  const Clock::time_point before = index_at_;
  index_by_ = std::min(index_by_, Clock::now() + timing_.nodes_latest);
  index_at_ = std::min(Clock::now() + quiet, index_by_);
  if (index_at_ < before) wake_threads();
}

void Cache::set_known(Collection collection, bool known) {
  if (store_.set_known(collection, known)) {
    if (collection == Collection::kNodes) {
      index_ = nullptr;
      want_index({});
    }
    view_outdated_ = true;
  }
  wake_threads();
}

// Returns the next time at which something expires.
Clock::time_point Cache::expire(Clock::time_point now) {
  Clock::time_point next = kNever;
  for (const CollectionInfo& collection : collections()) {
    const Health& health = health_[collection.id];
    if (!store_.known(collection.id)) continue;
    if (now < health.stale_at) {
      next = std::min(next, health.stale_at);
      continue;
    }
    tell(collection.id, fmt::format("too old to trust, so the rules that need it are silent: {}", health.problem));
    set_known(collection.id, false);
  }
  for (; !provisional_.empty() && provisional_.front().until <= now; provisional_.pop_front()) {
    const Provisional& object = provisional_.front();
    if (store_.drop_provisional(object.collection, object.key)) note_change(object.collection);
  }
  return provisional_.empty() ? next : std::min(next, provisional_.front().until);
}

void Cache::publish() {
  const Clock::time_point began = Clock::now();
  if (NodeLayout layout = store_.node_layout(); layout != layout_) {
    layout_ = std::move(layout);
    if (store_.known(Collection::kNodes) && !store_.empty(Collection::kNodes)) want_index(timing_.layout_quiet);
  }
  ViewPointer view = store_.view(levels_differ(indexed_layout_, layout_) ? nullptr : index_);
  if (const std::string& problem = store_.yunikorn_problem(); problem != yunikorn_problem_) {
    yunikorn_problem_ = problem;
    if (!problem.empty()) tell(Collection::kYuniKornConfigs, problem);
  }
  view_outdated_ = false;
  // A raised quota may be followed at once by its job, so a change shows as soon as a fifth of one core allows.
  next_view_ = began + 5 * (Clock::now() - began);
  {
    const std::lock_guard lock(published_mutex_);
    view_.swap(view);
  }
  ++rebuilds_;
  publish_status();
}

void Cache::publish_status() {
  std::vector<ResourceStatus> status;
  for (const CollectionInfo& collection : collections()) {
    const Health& health = health_[collection.id];
    ResourceStatus& entry = status.emplace_back(
        ResourceStatus{collection.name, store_.known(collection.id), health.problem, health.absent});
    if (collection.id == Collection::kYuniKornConfigs && !yunikorn_problem_.empty()) {
      entry = {collection.name, false, yunikorn_problem_};
    }
  }
  const std::lock_guard lock(published_mutex_);
  status_.swap(status);
}

void Cache::make_views(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const Clock::time_point now = Clock::now();
    Clock::time_point next = expire(now);
    if (view_outdated_ && now >= next_view_) publish();
    if (view_outdated_) {
      next = std::min(next, next_view_);
    } else {
      publish_status();
    }
    if (!settled_) {
      const bool all_heard = std::ranges::all_of(collections(), [&](const auto& c) { return health_[c.id].heard; });
      const bool indexed = !store_.known(Collection::kNodes) || store_.empty(Collection::kNodes) ||
                           (indexed_once_ && indexed_layout_ == layout_);
      settled_ = (all_heard && indexed && !view_outdated_) || now >= settle_by_;
      if (!settled_) next = std::min(next, settle_by_);
    }
    wake_.wait_until(lock, stop, next, [this, seen = wakes_] { return wakes_ != seen; });
  }
}

void Cache::make_indexes(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    if (const Clock::time_point due = index_at_; Clock::now() < due) {
      wake_.wait_until(lock, stop, due, [this, seen = wakes_] { return wakes_ != seen; });
      continue;
    }
    index_at_ = index_by_ = kNever;
    std::vector<NodePointer> nodes = store_.nodes();
    NodeLayout layout = store_.node_layout();
    lock.unlock();
    std::shared_ptr<const model::NodeIndex> index = index_nodes(nodes, layout);
    const bool too_varied = !index && !nodes.empty();
    nodes.clear();
    lock.lock();

    if (too_varied) tell(Collection::kNodes, "their taints differ too much to index, so the rules on nodes are silent");
    indexed_once_ = true;
    indexed_layout_ = std::move(layout);
    index_.swap(index);
    if (index_ != index) publish();
    wake_threads();

    lock.unlock();
    index.reset();
    return_free_memory();
    lock.lock();
  }
}

}  // namespace usher::cluster
