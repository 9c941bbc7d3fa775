// SparkApplication and ScheduledSparkApplication. Their roles state what they need outside any container.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/keys.h"
#include "workload/adapters/adapter.h"
#include "workload/pod_requests.h"

namespace usher {
namespace {

const Value& spark_spec(const Owner& owner) {
  const std::string_view driver = owner.kind->sites.front().role;
  return owner.object->at(driver.substr(0, driver.rfind('.')));
}

// Spark writes memory as the JVM does: 512m and 4g are binary multiples.
std::optional<Quantity> java_memory(const Value& field) {
  std::string amount = lower(field.text());
  if (amount.ends_with('b')) amount.pop_back();
  const std::size_t unit = amount.empty() ? std::string_view::npos : std::string_view("kmgtp").find(amount.back());
  if (unit == std::string_view::npos) return std::nullopt;
  amount.back() = "KMGTP"[unit];
  return Quantity::parse(amount + 'i');
}

// Spark's own settings may lower the overhead, and then it is left out.
Quantity memory_overhead(const Value& spec, const Value& role, Quantity memory) {
  const auto sets_it = [](const Value& entry) { return entry.key().find("memoryOverhead") != std::string_view::npos; };
  if (role["memoryOverhead"].is_set()) return java_memory(role["memoryOverhead"]).value_or(Quantity());
  if (std::ranges::any_of(spec["sparkConf"].members(), sets_it)) return {};
  const bool runs_in_jvm = spec["type"].text() != "Python" && spec["type"].text() != "R";
  const double factor = Quantity::parse(spec["memoryOverheadFactor"].text())
                            .value_or(*Quantity::parse(runs_in_jvm ? "0.1" : "0.4"))
                            .approximate();
  constexpr double kMebibyte = 1 << 20;
  const double mebibytes = std::clamp(factor * memory.approximate() / kMebibyte, 384.0, 1e12);
  return Quantity::units(static_cast<std::int64_t>(mebibytes) << 20U);
}

// A role's own field comes before the same setting in sparkConf.
const Value& role_setting(const Value& spec, const Value& role, std::string_view field, std::string_view prefix,
                          std::string_view suffix) {
  return first_given({&role[field], &spec["sparkConf"][fmt::format("{}.{}.{}", prefix, role.key(), suffix)]});
}

const Value& requested_cores(const Value& spec, const Value& role) {
  return first_given({&role_setting(spec, role, "coreRequest", "spark.kubernetes", "request.cores"),
                      &role_setting(spec, role, "cores", "spark", "cores")});
}

// Kueue reads the role's own fields and sidecars. The scheduler sees the pod that Spark makes of them.
void add_spark_requests(const Value& spec, PodSet& pods) {
  const Value& role = *pods.role;
  Resources both;
  if (const auto gpus = Quantity::parse(role.at("gpu.quantity").text()); gpus && role.at("gpu.name").is_string()) {
    merge(both, role.at("gpu.name").string(), *gpus, Merge::kAdd);
  }
  merge(both,
        pod_total(Value::absent(), role["sidecars"],
                  [](const Value& resources) { return container_requests(resources); }),
        Merge::kAdd);
  const auto add = [](Resources& resources, std::string_view name, std::optional<Quantity> amount) {
    if (amount) merge(resources, name, *amount, Merge::kAdd);
  };
  Resources& for_kueue = pods.kueue_requests.emplace(both);
  add(for_kueue, "cpu", Quantity::parse(first_given({&role["coreRequest"], &role["coreLimit"]}).text()));
  add(for_kueue, "memory", java_memory(first_given({&role["memory"], &role["memoryLimit"]})));
  Resources& for_scheduler = pods.scheduler_requests.emplace(both);
  add(for_scheduler, "cpu", Quantity::parse(requested_cores(spec, role).text()));
  if (const auto memory = java_memory(role["memory"]))
    add(for_scheduler, "memory", *memory + memory_overhead(spec, role, *memory));
}

void describe_spark(const Description& description) {
  Owner& owner = description.owner;
  const Value& spec = spark_spec(owner);
  const Value& labels = description.object().at("metadata.labels");
  const Value& queue = spec.at("batchSchedulerOptions.queue");
  owner.runs_on_a_schedule = spec.key() == "template";
  owner.scheduler = spec["batchScheduler"].string();
  owner.passes_on_yunikorn_keys = owner.is_one_yunikorn_application = true;
  if (owner.scheduler == "volcano") {
    owner.volcano_queue = &queue;
    owner.gang.resources = &spec.at("batchSchedulerOptions.resources");
  } else {
    owner.yunikorn_queue = &first_given({&labels[keys::kYuniKornQueue], &queue, &labels["queue"]});
  }
  for (PodSet& pods : description.pod_sets()) {
    // The operator refuses a selector on a role beside one for the whole application, so a patch must go to that one.
    const bool shares_selector = spec["nodeSelector"].size() > 0 && pods.node_selector.node->size() == 0;
    pods.node_selector.underlay = shares_selector ? &spec["nodeSelector"] : &(*pods.spec)["nodeSelector"];
    pods.patchable = !shares_selector;
    if (shares_selector) add_scheduling(pods, spec);
    add_scheduling(pods, *pods.spec);
    add_spark_requests(spec, pods);
    // Spark's own settings can add labels and annotations, and name a file with a template.
    pods.unknown = {.requests = true, .tolerations = spec["sparkConf"].size() > 0, .metadata = true};
  }
}

NameRules spark_names(const Owner& owner, std::size_t /*name_length*/) {
  // The timestamp in the name of each scheduled application has 8 digits or more.
  return {{{"the name of its application", owner.runs_on_a_schedule ? "-xxxxxxxx" : ""}}, true};
}

void check_core_limit(const Value& spec, const Value& role, Report& report) {
  const Value& requested = requested_cores(spec, role);
  const Value& limit = role_setting(spec, role, "coreLimit", "spark.kubernetes", "limit.cores");
  if (!Quantity::parse(limit.text()) || Quantity::parse(requested.text()) <= Quantity::parse(limit.text())) return;
  // A ConfigMap of Spark's settings may hold a lower request.
  report.add(error_if(!spec["sparkConfigMap"].is_set()), limit,
             fmt::format("the {} requests {} cores and is limited to {}, so its pod is refused", role.key(),
                         printable(requested.text()), printable(limit.text())),
             {});
  report.write(limit, requested.text());
  report.write({role, "coreRequest"}, limit.text()).smaller_pods();
}

void check_spark(const Workload& /*workload*/, const Owner& owner, Report& report) {
  const Value& spec = spark_spec(owner);
  for (const std::string_view role : {"driver", "executor"}) check_core_limit(spec, spec[role], report);
  for (const std::string_view role : {"driver.nodeSelector", "executor.nodeSelector"}) {
    if (spec["nodeSelector"].size() == 0 || spec.at(role).size() == 0) continue;
    report.error(spec["nodeSelector"], "the operator refuses a nodeSelector for the application beside one for a role",
                 "move its entries into the nodeSelector of the driver and of the executor");
    return;
  }
}

void check_spark_in_queue(const Workload& workload, const Owner& owner, Report& report) {
  const Value& spec = spark_spec(owner);
  if (spec["mode"].is_string() && spec["mode"].text() != "cluster") {
    report.error(spec["mode"], "Kueue takes a Spark application only in cluster mode");
    report.write(spec["mode"], "cluster");
  }
  const Value& dynamic = spec.at("dynamicAllocation.enabled");
  if (dynamic.is_true() && !workload.metadata.annotations.has(keys::kElasticJob)) {
    report.error(dynamic, "Kueue does not take a Spark application with dynamicAllocation, as its size is not fixed");
    report.write_json(dynamic, "false");
  }
}

}  // namespace

const Adapter kSparkAdapter{.describe = describe_spark,
                            .names = spark_names,
                            .check_operator = check_spark,
                            .check_kueue = check_spark_in_queue};

}  // namespace usher
