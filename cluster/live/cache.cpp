#include "cluster/live/cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cluster/heap.h"
#include "view/admission_policies.h"
#include "view/yunikorn_config.h"

namespace usher::cluster {
namespace {

constexpr const Collection& kNodes = NodeRecord::kCollection;

}  // namespace

Cache::Cache(Timing timing, const SourceOptions& options)
    : timing_(timing),
      log_(options.log),
      kueue_config_map_(options.kueue_config_map),
      settle_by_(Clock::now() + timing.settle) {
  store_.set_live();
  view_ = store_.view(nullptr);
  for (const Collection* collection : collections()) {
    if (!collection->names_only) health_[collection].problem = "not listed yet";
  }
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

void Cache::list_begins(const Collection& collection) {
  const std::lock_guard lock(mutex_);
  store_.mark(collection);
}

void Cache::list_ends(const Collection& collection) {
  {
    const std::lock_guard lock(mutex_);
    if (store_.sweep(collection)) note_change(collection);
  }
  return_free_memory();
}

void Cache::put(const Collection& collection, const Value& object) {
  const std::lock_guard lock(mutex_);
  if (store_.put(collection, object)) note_change(collection);
}

void Cache::erase(const Collection& collection, const Value& object) {
  const std::lock_guard lock(mutex_);
  if (store_.erase(Store::name_of(collection, object))) note_change(collection);
}

void Cache::watching(const Collection& collection, const std::string& version) {
  const std::lock_guard lock(mutex_);
  Health& health = health_.at(&collection);
  if (health.problem.empty()) return;
  health = {.heard = true, .version = version};
  tell(collection, fmt::format("watching {}", version));
  set_known(collection, true);
}

void Cache::failed(const Collection& collection, kube::WatchFailure fault, const std::string& cause) {
  const std::lock_guard lock(mutex_);
  Health& health = health_.at(&collection);
  if (health.fault != fault) tell(collection, fault == kube::WatchFailure::kAbsent ? "not installed" : cause);
  if (!health.fault) health.stale_at = Clock::now() + timing_.stale;
  health.heard = true;
  health.fault = fault;
  health.problem = cause;
  if (fault != kube::WatchFailure::kBroken) health.absent = fault == kube::WatchFailure::kAbsent;
  set_known(collection, fault == kube::WatchFailure::kBroken && store_.known(collection));
}

std::size_t Cache::count(const Collection& collection, const std::string& namespace_name) const {
  const std::lock_guard lock(mutex_);
  return store_.count(collection, namespace_name);
}

std::string Cache::served_version(const Collection& collection) const {
  if (&collection == &PolicyParameter::kCollection) return std::string(collection.versions);
  const std::lock_guard lock(mutex_);
  return health_.at(&collection).version;
}

ViewPointer Cache::view_with(const std::vector<FreshRead>& reads) {
  const std::lock_guard lock(mutex_);
  if (view_outdated_) publish();
  Store current = store_.fork();
  bool changed = false;
  for (const FreshRead& read : reads) {
    const Collection& collection = *read.name.collection;
    std::vector<ObjectName> gone = current.stored(read.name);
    for (const Document& object : read.objects) {
      changed = current.put(collection, object.root()) || changed;
      std::erase(gone, Store::name_of(collection, object.root()));
    }
    for (const ObjectName& name : gone) changed = current.erase(name) || changed;
  }
  if (!changed) return view();
  return current.view(index_for(current.node_layout()));
}

// An index made for other levels of a Topology would mislead the rules.
std::shared_ptr<const NodeIndex> Cache::index_for(const NodeLayout& layout) const {
  const auto differs = [&](const auto& topology) {
    const auto found = indexed_layout_.find(topology.first);
    return found != indexed_layout_.end() && found->second != topology.second;
  };
  return std::ranges::any_of(layout, differs) ? nullptr : index_;
}

void Cache::check_kueue_config() {
  const Collection& config = KueueSettings::kCollection;
  const bool lacks_it =
      store_.known(ClusterQueue::kCollection) && health_.at(&config).heard && view()->kueue_settings() == nullptr;
  if (std::exchange(lacks_kueue_config_, lacks_it) || !lacks_it) return;
  tell(config, fmt::format("Kueue's CRDs exist, but its ConfigMap {} is not found: if Kueue has another name or "
                           "namespace, set the chart's cluster.kueueConfigMap",
                           kueue_config_map_));
}

void Cache::tell(const Collection& collection, std::string_view event) {
  if (log_) log_(collection.name, event);
}

void Cache::wake_threads() {
  ++wakes_;
  wake_.notify_all();
}

void Cache::note_change(const Collection& collection) {
  if (&collection == &kNodes) {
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

void Cache::set_known(const Collection& collection, bool known) {
  if (store_.set_known(collection, known)) {
    if (&collection == &kNodes) {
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
  for (const auto& [collection, health] : health_) {
    if (!store_.known(*collection)) continue;
    if (now < health.stale_at) {
      next = std::min(next, health.stale_at);
      continue;
    }
    tell(*collection, fmt::format("too old to trust, so the rules that need it are silent: {}", health.problem));
    set_known(*collection, false);
  }
  return next;
}

void Cache::publish() {
  const Clock::time_point began = Clock::now();
  if (NodeLayout layout = store_.node_layout(); layout != layout_) {
    layout_ = std::move(layout);
    if (store_.known(kNodes)) want_index(timing_.layout_quiet);
  }
  ViewPointer view = store_.view(index_for(layout_));
  if (const std::string& problem = store_.yunikorn_problem(); problem != yunikorn_problem_) {
    yunikorn_problem_ = problem;
    if (!problem.empty()) tell(YuniKornConfigs::kCollection, problem);
  }
  view_outdated_ = false;
  // Spend at most a fifth of a core on making views.
  next_view_ = began + std::max<Clock::duration>(5 * (Clock::now() - began), timing_.between_views);
  {
    const std::lock_guard lock(published_mutex_);
    view_.swap(view);
  }
  ++rebuilds_;
  check_kueue_config();
  publish_status();
}

void Cache::publish_status() {
  std::vector<ResourceStatus> status;
  for (const Collection* collection : collections()) {
    if (collection->names_only) continue;
    const Health& health = health_.at(collection);
    status.push_back({collection->name, store_.known(*collection), health.problem, health.absent});
    if (collection == &YuniKornConfigs::kCollection && !yunikorn_problem_.empty()) {
      status.back() = {collection->name, false, yunikorn_problem_};
    }
  }
  // Every cluster has namespaces, so their watch stands for the connection.
  const std::optional<kube::WatchFailure> fault = health_.at(&Namespace::kCollection).fault;
  cut_off_ = fault && fault != kube::WatchFailure::kForbidden && !store_.known(Namespace::kCollection);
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
      const bool all_heard = std::ranges::all_of(health_, [](const auto& entry) { return entry.second.heard; });
      const bool indexed = !store_.known(kNodes) || (indexed_once_ && indexed_layout_ == layout_);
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
    std::shared_ptr<const NodeIndex> index = index_nodes(nodes, layout);
    nodes.clear();
    lock.lock();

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
