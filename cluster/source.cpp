#include "cluster/source.h"

#include <utility>

#include "cluster/files.h"
#include "cluster/live/live_source.h"
#include "cluster/queries.h"

namespace usher::cluster {
namespace {

class FixedSource : public Source {
 public:
  explicit FixedSource(ViewPointer view) : view_(std::move(view)) {}

  ViewPointer view() const override { return view_; }
  bool settled() const override { return true; }
  std::vector<ResourceStatus> status() const override { return {}; }
  std::uint64_t rebuilds() const override { return 0; }
  void confirm(std::vector<ObjectName> /*names*/, std::function<void(ViewPointer)> done) override { done(view_); }

 private:
  ViewPointer view_;
};

}  // namespace

std::unique_ptr<Source> open_source(const SourceOptions& options) {
  if (options.live) return watch_cluster(connection_config(options), options);
  if (options.files.empty()) return std::make_unique<FixedSource>(std::make_shared<ClusterView>());
  return std::make_unique<FixedSource>(read_files(options.files, "default").view());
}

}  // namespace usher::cluster
