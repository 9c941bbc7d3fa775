#include "cluster/live/live_source.h"

#include <utility>

#include "cluster/live/cache.h"
#include "cluster/live/confirmer.h"
#include "cluster/live/parameter_watches.h"
#include "cluster/live/watches.h"

namespace usher::cluster {
namespace {

class LiveSource : public Source {
 public:
  LiveSource(kube::Config config, const SourceOptions& options, Timing timing)
      : client_(std::move(config)),
        cache_(timing, options),
        confirmer_(client_, cache_, options, timing.confirm),
        watches_(client_, cache_, options, timing),
        parameter_watches_(watch_parameters(client_, cache_, options, timing)) {}

  ViewPointer view() const override { return cache_.view(); }
  bool settled() const override { return cache_.settled(); }
  bool cut_off() const override { return cache_.cut_off(); }
  std::vector<ResourceStatus> status() const override { return cache_.status(); }
  std::uint64_t rebuilds() const override { return cache_.rebuilds(); }
  void confirm(std::vector<ObjectName> names, std::function<void(ViewPointer)> done) override {
    confirmer_.confirm(std::move(names), std::move(done));
  }

 private:
  kube::Client client_;
  Cache cache_;
  Confirmer confirmer_;
  Watches watches_;
  std::vector<std::jthread> parameter_watches_;
};

}  // namespace

std::unique_ptr<Source> watch_cluster(kube::Config config, const SourceOptions& options, Timing timing) {
  return std::make_unique<LiveSource>(std::move(config), options, timing);
}

}  // namespace usher::cluster
