#include "cluster/live/live_source.h"

#include <thread>
#include <utility>

#include "cluster/live/cache.h"
#include "cluster/live/confirmer.h"
#include "cluster/queries.h"
#include "model/json.h"

namespace usher::cluster {
namespace {

class CacheFeeder : public kube::Observer {
 public:
  CacheFeeder(Cache& cache, Collection collection) : cache_(cache), collection_(collection) {}

  void list_begins() override { cache_.list_begins(collection_); }
  void list_ends() override { cache_.list_ends(collection_); }
  void put(std::string& json) override { cache_.put(collection_, read(json)); }
  void erase(std::string& json) override { cache_.erase(collection_, read(json)); }
  void watching(const std::string& version) override { cache_.watching(collection_, version); }
  void failed(kube::WatchFailure fault, const std::string& cause) override { cache_.failed(collection_, fault, cause); }

 private:
  const model::Value& read(std::string& json) {
    // A reader keeps its peak memory.
    constexpr std::size_t kLargeObjectBytes = std::size_t{64} << 10;
    if (std::exchange(last_size_, json.size()) > kLargeObjectBytes) reader_ = model::JsonReader();
    return reader_.read(json);
  }

  Cache& cache_;
  Collection collection_;
  model::JsonReader reader_;
  std::size_t last_size_ = 0;
};

class LiveSource : public Source {
 public:
  LiveSource(kube::Config config, const SourceOptions& options, Timing timing)
      : client_(std::move(config)), cache_(timing, options.log), confirmer_(client_, cache_, timing.confirm) {
    for (const CollectionInfo& collection : collections()) {
      watchers_.emplace_back(
          [this, timing, id = collection.id, query = query_for(collection.id, options)](std::stop_token stop) {
            kube::Session session(client_, std::move(stop));
            CacheFeeder feeder(cache_, id);
            kube::watch(session, query, feeder, timing.backoff);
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
  void confirm(std::vector<model::ObjectName> missing, std::function<void(ViewPointer)> done) override {
    confirmer_.confirm(std::move(missing), std::move(done));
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
