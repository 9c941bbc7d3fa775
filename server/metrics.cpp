#include "server/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <atomic>
#include <unordered_map>

#include <mutex>

#include "base/names.h"
#include "base/version.h"
#include "validators/rule.h"
#include "workload/kinds.h"

namespace usher::server {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Registry;

constexpr std::array kWebhooks{Webhook::kValidate, Webhook::kMutate};
constexpr std::array kVerdicts{Verdict::kAllow, Verdict::kWarn, Verdict::kDeny};
constexpr std::string_view kOtherKind = "other";
constexpr std::string_view kCustomKind = "custom";

template <class Enum>
constexpr std::size_t slot(Enum value) {
  return static_cast<std::size_t>(value);
}

template <class Enum>
std::string label(Enum value) {
  return std::string(name_of(value));
}

Family<Counter>& counters(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
}

Family<Gauge>& gauges(Registry& registry, const std::string& name, const std::string& help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

std::vector<prometheus::MetricFamily> collect(const Readings& readings) {
  Registry registry;
  const auto counter = [&](const std::string& name, const std::string& help, auto value) {
    counters(registry, name, help).Add({}).Increment(static_cast<double>(value));
  };
  const auto gauge = [&](const std::string& name, const std::string& help, auto value) {
    gauges(registry, name, help).Add({}).Set(static_cast<double>(value));
  };
  counter("usher_view_rebuilds_total", "Times that the cluster view was built anew.", readings.view_rebuilds);
  counter("usher_log_lines_dropped_total", "Log lines that nobody read in time.", readings.dropped_log_lines);
  gauge("usher_certificate_expiry_timestamp_seconds", "When the certificate in use expires.",
        readings.certificate_expiry);
  gauge("usher_open_connections", "Connections to the webhook port.", readings.connections);
  gauge("usher_request_memory_bytes", "Memory held by bodies and parsers in flight.", readings.request_memory);
  auto& synced = gauges(registry, "usher_cache_synced", "Whether the view of this resource is current.");
  auto& absent = gauges(registry, "usher_cache_absent", "Whether the cluster lacks the CRD of this resource.");
  for (const cluster::ResourceStatus& status : readings.resources) {
    const prometheus::Labels labels{{"resource", std::string(status.resource)}};
    synced.Add(labels).Set(status.synced ? 1 : 0);
    absent.Add(labels).Set(status.absent ? 1 : 0);
  }
  return registry.Collect();
}

}  // namespace

std::string_view name_of(Reloadable source) { return source == Reloadable::kPolicy ? "policy" : "certificate"; }

struct Metrics::Series {
  // By webhook, operation, verdict and mode. Most of them never occur, so each is made on its first use.
  using RequestCounters = std::array<std::atomic<Counter*>, std::size_t{2} * 4 * 3 * 3>;

  struct BySeverity {
    Counter* warnings;
    Counter* errors;
  };

  struct Reloads {
    Counter* successes;
    Counter* failures;
    Gauge* last_succeeded;
  };

  Registry registry;
  Family<Counter>& request_family =
      counters(registry, "usher_admission_requests_total", "Reviews answered, but for dry runs.");
  std::unordered_map<std::string_view, RequestCounters> requests;
  Family<Counter>& finding_family = counters(registry, "usher_findings_total", "Findings, in every mode.");
  // A new policy may add rules while reviews are counted.
  std::mutex findings_mutex;
  ByName<BySeverity> findings;
  std::vector<prometheus::Histogram*> durations;
  std::vector<Counter*> dry_runs;  // by webhook and verdict
  std::vector<Counter*> faults;
  std::vector<Reloads> reloads;

  Family<Counter>* namespace_family = nullptr;
  std::size_t most_namespaces = 0;
  std::mutex namespaces_mutex;
  ByName<BySeverity> namespaces;

  BySeverity findings_in(const std::string& namespace_name) {
    const std::lock_guard lock(namespaces_mutex);
    const bool has_series =
        namespaces.contains(namespace_name) ||
        (namespaces.size() - namespaces.count("(other)") < most_namespaces && dns_label_error(namespace_name).empty());
    const std::string name = has_series ? namespace_name : "(other)";
    const auto [entry, is_new] = namespaces.try_emplace(name);
    if (is_new) {
      entry->second = {&namespace_family->Add({{"workload_namespace", name}, {"severity", "warning"}}),
                       &namespace_family->Add({{"workload_namespace", name}, {"severity", "error"}})};
    }
    return entry->second;
  }

  Counter& request(Webhook webhook, validators::Operation operation, std::string_view kind, Verdict verdict,
                   Mode mode) {
    constexpr std::array kConfigKinds{"ClusterQueue",   "LocalQueue", "Cohort",
                                      "ResourceFlavor", "Topology",   "ConfigMap"};
    auto row = requests.find(kind);
    if (row == requests.end() && (kind.empty() || contains(kConfigKinds, kind))) row = requests.find(kOtherKind);
    if (row == requests.end()) row = requests.find(kCustomKind);
    auto& counter = row->second[((slot(webhook) * 4 + slot(operation)) * 3 + slot(verdict)) * 3 + slot(mode)];
    if (counter == nullptr) {
      counter = &request_family.Add({{"webhook", label(webhook)},
                                     {"operation", std::string(name_of(operation))},
                                     {"kind", std::string(row->first)},
                                     {"verdict", label(verdict)},
                                     {"mode", label(mode)}});
    }
    return *counter;
  }

  void add_durations() {
    const prometheus::Histogram::BucketBoundaries buckets{50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2.5e-3,
                                                          10e-3, 25e-3,  0.1,    0.25,   1,    3};
    auto& family = prometheus::BuildHistogram()
                       .Name("usher_admission_duration_seconds")
                       .Help("From the last byte of a review to its answer.")
                       .Register(registry);
    for (const Webhook webhook : kWebhooks) durations.push_back(&family.Add({{"webhook", label(webhook)}}, buckets));
  }

  void add_dry_runs() {
    auto& family = counters(registry, "usher_dry_runs_total", "Reviews of dry runs answered.");
    for (const Webhook webhook : kWebhooks) {
      for (const Verdict verdict : kVerdicts) {
        dry_runs.push_back(&family.Add({{"webhook", label(webhook)}, {"verdict", label(verdict)}}));
      }
    }
  }

  BySeverity findings_of(std::string_view rule) {
    const std::lock_guard lock(findings_mutex);
    if (const BySeverity* known = find(findings, rule)) return *known;
    const std::string id(rule);
    return findings[id] = {&finding_family.Add({{"rule", id}, {"severity", "warning"}}),
                           &finding_family.Add({{"rule", id}, {"severity", "error"}})};
  }

  void add_faults() {
    auto& family = counters(registry, "usher_errors_total", "Requests and connections that went wrong.");
    for (const std::string_view name : kErrorReasonNames)
      faults.push_back(&family.Add({{"reason", std::string(name)}}));
  }

  void add_reloads() {
    auto& results = counters(registry, "usher_reloads_total", "Attempts to take up changed files.");
    auto& last = gauges(registry, "usher_last_reload_successful", "Whether the files on disk are the ones in use.");
    for (const Reloadable source : {Reloadable::kCertificate, Reloadable::kPolicy}) {
      reloads.push_back({&results.Add({{"source", label(source)}, {"result", "success"}}),
                         &results.Add({{"source", label(source)}, {"result", "failure"}}),
                         &last.Add({{"source", label(source)}})});
      reloads.back().last_succeeded->Set(1);
    }
  }
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {
  for (const Kind& kind : built_in_kinds()) series_->requests.try_emplace(kind.name);
  for (const std::string_view kind : {kOtherKind, kCustomKind}) series_->requests.try_emplace(kind);
  series_->add_durations();
  expect_findings(validators::rule_ids());
  series_->add_dry_runs();
  series_->add_faults();
  series_->add_reloads();
  gauges(series_->registry, "usher_build_info", "The version of usher.")
      .Add({{"version", std::string(version())}})
      .Set(1);
}

Metrics::~Metrics() = default;

void Metrics::expect_requests(Mode mode) {
  for (const auto& row : series_->requests) {
    for (const Webhook webhook : kWebhooks) {
      for (const auto operation : {validators::Operation::kCreate, validators::Operation::kUpdate}) {
        for (const Verdict verdict : kVerdicts) series_->request(webhook, operation, row.first, verdict, mode);
      }
    }
  }
}

void Metrics::expect_findings(const std::vector<std::string_view>& rules) {
  for (const std::string_view rule : rules) series_->findings_of(rule);
}

void Metrics::count_by_namespace(std::size_t most) {
  if (most == 0) return;
  series_->most_namespaces = most;
  series_->namespace_family =
      &counters(series_->registry, "usher_namespace_findings_total", "Findings, by the workload's namespace.");
}

void Metrics::count(Webhook webhook, const Review& review, const Decision& decision,
                    std::chrono::duration<double> duration) {
  series_->durations[slot(webhook)]->Observe(duration.count());
  if (review.dry_run && !decision.kind.empty()) {
    return series_->dry_runs[(slot(webhook) * kVerdicts.size()) + slot(decision.verdict)]->Increment();
  }
  series_->request(webhook, review.operation, decision.kind, decision.verdict, decision.mode).Increment();
  for (const Finding& finding : decision.findings) {
    if (finding.rule.empty()) continue;
    const auto severity =
        finding.severity == Severity::kError ? &Series::BySeverity::errors : &Series::BySeverity::warnings;
    (series_->findings_of(finding.rule).*severity)->Increment();
    if (series_->namespace_family != nullptr) (series_->findings_in(decision.namespace_name).*severity)->Increment();
  }
}

void Metrics::count(ErrorReason fault) { series_->faults[slot(fault)]->Increment(); }

void Metrics::count_reload(Reloadable source, bool succeeded) {
  const Series::Reloads& reloads = series_->reloads[slot(source)];
  (succeeded ? reloads.successes : reloads.failures)->Increment();
  reloads.last_succeeded->Set(succeeded ? 1 : 0);
}

std::string Metrics::render(const Readings& readings) {
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(series_->registry.Collect()) + serializer.Serialize(collect(readings));
}

}  // namespace usher::server
