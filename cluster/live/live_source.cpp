#include "cluster/live/live_source.h"

#include <thread>
#include <utility>

#include "cluster/live/cache.h"
#include "cluster/live/confirmer.h"
#include "cluster/queries.h"

namespace usher::cluster {
namespace {

class CacheFeeder : public kube::Observer {
 public:
  CacheFeeder(Cache& cache, const Collection& collection) : cache_(cache), collection_(collection) {}

  void list_begins() override { cache_.list_begins(collection_); }
  void list_ends() override { cache_.list_ends(collection_); }
  void put(const Value& object) override { cache_.put(collection_, object); }
  void erase(const Value& object) override { cache_.erase(collection_, object); }
  void watching(const std::string& version) override { cache_.watching(collection_, version); }
  void failed(kube::WatchFailure fault, const std::string& cause) override { cache_.failed(collection_, fault, cause); }

 private:
  Cache& cache_;
  const Collection& collection_;
};

class LiveSource : public Source {
 public:
  LiveSource(kube::Config config, const SourceOptions& options, Timing timing)
      : client_(std::move(config)), cache_(timing, options), confirmer_(client_, cache_, options, timing.confirm) {
    for (const Collection* collection : collections()) {
      if (collection->names_only) continue;
      watchers_.emplace_back([this, timing, collection, query = query_for(*collection, options)](std::stop_token stop) {
        kube::Session session(client_, std::move(stop));
        CacheFeeder feeder(cache_, *collection);
        kube::watch(session, query, feeder, timing.watch);
      });
    }
  }

  ~LiveSource() override {
    for (std::jthread& watcher : watchers_) watcher.request_stop();
  }

  ViewPointer view() const override { return cache_.view(); }
  bool settled() const override { return cache_.settled(); }
  std::vector<ResourceStatus> status() const override { return cache_.status(); }
  std::uint64_t rebuilds() const override { return cache_.rebuilds(); }
  void confirm(std::vector<ObjectName> names, std::function<void(ViewPointer)> done) override {
    confirmer_.confirm(std::move(names), std::move(done));
  }

 private:
  kube::Client client_;
  Cache cache_;
  Confirmer confirmer_;
  std::vector<std::jthread> watchers_;
};

}  // namespace

std::unique_ptr<Source> watch_cluster(kube::Config config, const SourceOptions& options, Timing timing) {
  return std::make_unique<LiveSource>(std::move(config), options, timing);
}

}  // namespace usher::cluster
