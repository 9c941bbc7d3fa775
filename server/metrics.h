#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/source.h"
#include "diagnostic/decision.h"
#include "server/error_reason.h"
#include "server/review.h"

namespace usher::server {

enum class Reloadable { kCertificate, kPolicy };

std::string_view name_of(Reloadable source);

// What others keep count of, read at each scrape.
struct Readings {
  std::vector<cluster::ResourceStatus> resources;
  std::uint64_t view_rebuilds = 0;
  std::uint64_t dropped_log_lines = 0;
  std::int64_t certificate_expiry = 0;
  std::size_t connections = 0;
  std::size_t request_memory = 0;
};

// Label values come from usher's own tables, but for a bounded number of namespaces. Any thread may call it.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Makes the series of creates and updates in this mode, so that the first of each shows as an increase.
  void expect_requests(Mode mode);
  // The same for the findings of these rules.
  void expect_findings(const std::vector<std::string_view>& rules);
  // Counts findings by namespace too. Those past the first `most` share one series. Call it before any review.
  void count_by_namespace(std::size_t most);
  // A workload's dry run is counted apart, and its findings are not counted.
  void count(Webhook webhook, const Review& review, const Decision& decision, std::chrono::duration<double> duration);
  void count(ErrorReason fault);
  void count_reload(Reloadable source, bool succeeded);

  // In Prometheus' text format.
  std::string render(const Readings& readings);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace usher::server
