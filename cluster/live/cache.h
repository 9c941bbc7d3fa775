#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "cluster/live/timing.h"
#include "cluster/source.h"
#include "cluster/store.h"

namespace usher::cluster {

// What the API server has just said about the objects that a name stands for.
struct FreshRead {
  ObjectName name;
  std::vector<Document> objects;
};

// What the watches have seen, and the views that are made of it. Any thread may call it. One thread of its own makes
// views and another indexes nodes, so that a large cluster does not hold up a change to a queue.
class Cache {
 public:
  Cache(Timing timing, const SourceOptions& options);

  ViewPointer view() const;
  bool settled() const { return settled_; }
  bool cut_off() const { return cut_off_; }
  std::vector<ResourceStatus> status() const;
  std::uint64_t rebuilds() const { return rebuilds_; }

  void list_begins(const Collection& collection);
  void list_ends(const Collection& collection);
  void put(const Collection& collection, const Value& object);
  void erase(const Collection& collection, const Value& object);
  void watching(const Collection& collection, const std::string& version);
  void failed(const Collection& collection, kube::WatchFailure fault, const std::string& cause);

  // In all namespaces, if `namespace_name` is empty.
  std::size_t count(const Collection& collection, const std::string& namespace_name) const;
  // Empty until the collection has been watched.
  std::string served_version(const Collection& collection) const;
  // A view with each change so far, except to nodes, and with `reads` on top. The cache itself waits for its watches.
  ViewPointer view_with(const std::vector<FreshRead>& reads);

 private:
  static constexpr Clock::time_point kNever = Clock::time_point::max();

  struct Health {
    bool heard = false;  // its first list has ended, or failed
    bool absent = false;
    std::string version;
    Clock::time_point stale_at = kNever;
    std::optional<kube::WatchFailure> fault;
    std::string problem;
  };

  void make_views(const std::stop_token& stop);
  void make_indexes(const std::stop_token& stop);

  // These need `mutex_` held.
  void wake_threads();
  void note_change(const Collection& collection);
  void want_index(Clock::duration quiet);
  void set_known(const Collection& collection, bool known);
  Clock::time_point expire(Clock::time_point now);
  void publish();
  void publish_status();
  std::shared_ptr<const NodeIndex> index_for(const NodeLayout& layout) const;
  void check_kueue_config();
  void tell(const Collection& collection, std::string_view event);

  const Timing timing_;
  const WatchLog log_;
  const std::string kueue_config_map_;
  const Clock::time_point settle_by_;

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::uint64_t wakes_ = 0;
  Store store_;
  std::map<const Collection*, Health> health_;  // of those that are watched
  bool lacks_kueue_config_ = false;
  std::string yunikorn_problem_;
  bool view_outdated_ = false;
  Clock::time_point next_view_;

  std::shared_ptr<const NodeIndex> index_;
  NodeLayout indexed_layout_;
  NodeLayout layout_;
  Clock::time_point index_at_ = kNever;
  Clock::time_point index_by_ = kNever;
  bool indexed_once_ = false;

  // Requests take only this mutex, which is never held for longer than a copy.
  mutable std::mutex published_mutex_;
  ViewPointer view_;
  std::vector<ResourceStatus> status_;
  std::atomic<bool> settled_ = false;
  std::atomic<bool> cut_off_ = false;
  std::atomic<std::uint64_t> rebuilds_ = 0;

  std::jthread view_maker_;
  std::jthread index_maker_;
};

}  // namespace usher::cluster
