#include <sstream>

#include "inspect/audit/printout.h"
#include "inspect/audit/readiness.h"
#include "policy/load.h"
#include "tests/inspect/stored_cluster.h"
#include "validators/rule.h"

namespace usher::tests::stored {
namespace {

using inspect::Json;
using inspect::audit::Audit;
using inspect::audit::Format;
using inspect::audit::Printout;
using testing::says;

Printout audit_of(Cluster& cluster, Format format, Audit audit = {}, const std::string& log_text = {}) {
  inspect::audit::SavedLog log;
  std::istringstream lines(log_text);
  log.read(lines, "usher.log");
  audit.now = kNow;
  run_audit(cluster, audit);
  return printout_of(audit, format, log, cluster);
}

std::string refused_by_kueue(const std::string& name) {
  return workload_of(name, conditions({condition("QuotaReserved", "False", "Misconfigured", "no")}));
}

std::string cannot_pull(const std::string& name) {
  return pod_of(name, "containerStatuses: [{name: main, image: x, state: {waiting: {reason: ErrImagePull}}}]",
                "nodeName: a");
}

Objects mixed_workloads() {
  return {queue("training", 8),
          queued_job("large", "training", 9),
          job("fine"),
          running_pod_of("fine"),
          job("no-image"),
          cannot_pull("no-image"),
          queued_job("in-line"),
          workload_of("in-line", ""),
          job("done", {.status = conditions({condition("Complete", "True")})})};
}

TEST_CASE("the audit lists what is stuck, and leaves out children and finished work") {
  Cluster cluster(mixed_workloads());
  const Printout text = audit_of(cluster, Format::kText);
  CHECK(text.fails);
  CHECK_THAT(text.text, says("stuck: image (1 workload)\n  Job ml/no-image, for 10m: the image"));
  CHECK_THAT(text.text, says("error: queue/exceeds-quota\n  namespace ml: 1 workload\n    Job large: "));
  CHECK_THAT(text.text, says("4 workloads in all namespaces: 1 would be refused, 0 warned, 2 stuck"));
  CHECK(Json::parse(audit_of(cluster, Format::kJson).text)["stuck"].size() == 3);
}

TEST_CASE("the audit lists the waivers that have ended or match nothing") {
  Cluster cluster(mixed_workloads());
  const std::string_view text = R"(
houseRules: [{id: staff, expression: "'staff' in user.groups", message: m}]
waivers:
  - {rule: queue/exceeds-quota, namespaces: [ml], workloads: [large], reason: in use, until: 2999-01-01}
  - {rule: house/staff, namespaces: [ml], reason: may be in use, until: 2999-01-01}
  - {rule: queue/exceeds-quota, namespaces: [ml], workloads: [fine], reason: idle, until: 2999-01-01}
  - {rule: queue, namespaces: [ml], reason: over, until: 2020-01-01})";
  const auto printed = [&](Format format) {
    return audit_of(cluster, format, {.policy = {policy::load(text, "p", validators::rule_ids())}}).text;
  };
  CHECK_THAT(printed(Format::kText), says("have ended: 1\n  queue in ml, until 2020-01-01 (over)\n"));
  CHECK_THAT(printed(Format::kText),
             says("match nothing: 1\n  queue/exceeds-quota for fine in ml, until 2999-01-01 (idle)\n"));
  CHECK(Json::parse(printed(Format::kJson))["staleWaivers"][1]["ended"] == true);
}

TEST_CASE("the audit tries a change") {
  Cluster cluster(mixed_workloads());
  const Printout printout = audit_of(
      cluster, Format::kText, {.purpose = Audit::Purpose::kChange, .change = {.removals = {"localqueue/training"}}});
  CHECK(printout.fails);
  CHECK_THAT(printout.text, says("worse: Job ml/in-line (allow -> deny)"));
  CHECK_THAT(printout.text, says("1 would be worse off and 0 better"));
}

TEST_CASE("the audit's metrics count stuck workloads by cause and namespace") {
  Cluster cluster(mixed_workloads());
  const Printout printout = audit_of(cluster, Format::kPrometheus);
  CHECK_FALSE(printout.fails);
  for (const char* line : {
           R"(usher_audit_stuck_workloads{cause="image",workload_namespace="ml"} 1)",
           R"(usher_audit_stuck_workloads{cause="queue/exceeds-quota",workload_namespace="ml"} 1)",
           R"(usher_audit_longest_stuck_seconds{cause="image",workload_namespace="ml"} 600)",
           R"(usher_audit_waiting_workloads{cause="quota",workload_namespace="ml"} 1)",
           R"(usher_audit_flagged_objects{rule="queue/exceeds-quota",severity="error",workload_namespace="ml"} 1)",
           "usher_audit_timestamp_seconds 1800000000",
       }) {
    CHECK_THAT(printout.text, says(std::string(line) + '\n'));
  }
}

TEST_CASE("a policy report replaces the last one, and has a bounded size") {
  Objects objects = mixed_workloads();
  objects.push_back(object("wgpolicyk8s.io/v1alpha2", "PolicyReport", "usher", {.namespace_name = "emptied"}));
  objects.push_back(object("wgpolicyk8s.io/v1alpha2", "PolicyReport", "theirs", {.namespace_name = "web"}));
  Cluster cluster(objects);
  const Json items = Json::parse(audit_of(cluster, Format::kPolicyReport).text)["items"];
  REQUIRE(items.size() == 3);
  CHECK(items[0]["kind"] == "ClusterPolicyReport");
  CHECK((items[1]["metadata"]["namespace"] == "emptied" && items[1]["results"].empty()));
  CHECK(items[2]["summary"].dump() == R"({"pass":2,"fail":3,"warn":0,"error":0,"skip":0})");
  CHECK(items[2]["results"][1]["resources"][0].dump() ==
        R"({"apiVersion":"batch/v1","kind":"Job","name":"large","namespace":"ml","uid":"large"})");

  objects = {queue("training", 8)};
  for (int at = 0; at < 201; ++at) objects.push_back(queued_job(fmt::format("job-{}", at), "absent"));
  Cluster crowded(objects);
  const Json report = Json::parse(audit_of(crowded, Format::kPolicyReport, {.namespace_name = "ml"}).text)["items"][0];
  CHECK((report["summary"]["fail"] == 402 && report["results"].size() == 400));
  CHECK(report["metadata"]["annotations"]["usher.internal/omitted-results"] == "2");
}

Audit for_readiness() { return {.purpose = Audit::Purpose::kReadiness}; }

// "RULE OUTCOME NAME" for each entry of the report.
Objects scored(Cluster& cluster, const std::string& log = {}) {
  const Json report = Json::parse(audit_of(cluster, Format::kJson, for_readiness(), log).text);
  Objects lines;
  for (const Json& row : report["rules"]) {
    for (const char* list : {"neverStarted", "ranAnyway", "undecided", "gone", "refused"}) {
      for (const Json& entry : row[list])
        lines.push_back(
            fmt::format("{} {} {}", row["rule"].get<std::string>(), list, entry["name"].get<std::string>()));
    }
  }
  for (const Json& entry : report["stuckWithoutFinding"]) lines.push_back("missed " + entry["name"].get<std::string>());
  return lines;
}

std::string labelled_job(const std::string& name, const std::string& queue_name, Parts parts = {}) {
  parts.labels = "kueue.x-k8s.io/queue-name: " + queue_name;
  return job(name, parts);
}

Objects three_outcomes() {
  return {queue("training", 8),      queued_job("large", "training", 9),
          refused_by_kueue("large"), labelled_job("ran", "absent"),
          running_pod_of("ran"),     job("no-image"),
          cannot_pull("no-image")};
}

TEST_CASE("the readiness report has each outcome in its place") {
  Cluster cluster(three_outcomes());
  CHECK(scored(cluster) ==
        Objects{"queue/exceeds-quota neverStarted large", "queue/unknown ranAnyway ran", "missed no-image"});
  const Printout printout = audit_of(cluster, Format::kText, for_readiness());
  CHECK(printout.fails);
  CHECK_THAT(printout.text, says("1 never started (0.2 hours lost), 1 ran anyway"));
  CHECK(printout.text.ends_with("mode: enforce\nrules:\n  queue/unknown: warning  # 1 ran anyway\n"));
}

TEST_CASE("under the report's policy lines, only what never started is refused") {
  Cluster cluster(three_outcomes());
  for (const char* namespace_name : {"", "ml"}) {
    Audit first = for_readiness();
    first.namespace_name = namespace_name;
    const std::string lines = Json::parse(audit_of(cluster, Format::kJson, std::move(first)).text)["policyLines"];
    Audit second{.policy = {policy::load(lines, "lines", validators::rule_ids())}, .now = kNow};
    run_audit(cluster, second);
    Objects refused;
    for (const inspect::audit::Judged& object : second.objects) {
      if (object.decision.refuses()) refused.push_back(object.decision.name);
    }
    CHECK(refused == Objects{"large"});
  }
}

TEST_CASE("a rule is no evidence for itself") {
  const std::string done = conditions({condition("Complete", "True")});
  const std::string waits = conditions({condition("QuotaReserved", "False", "TopologyPlacementFailed")});
  Cluster cluster({queue("training", 8), labelled_job("no-pods", "absent"),
                   labelled_job("finished", "absent", {.status = done}), labelled_job("no-image", "absent"),
                   cannot_pull("no-image"), labelled_job("waits", "absent"), workload_of("waits", waits),
                   labelled_job("for-days", "absent", {.age = 200'000}), workload_of("for-days", waits)});
  CHECK(scored(cluster) == Objects{"queue/unknown neverStarted for-days", "queue/unknown ranAnyway finished",
                                   "queue/unknown undecided no-pods", "queue/unknown undecided no-image",
                                   "queue/unknown undecided waits"});
  CHECK_THAT(audit_of(cluster, Format::kText, for_readiness()).text, says("No rule has earned enforcement yet"));
}

TEST_CASE("a pod that starts on its node refutes the rule") {
  Cluster cluster({queue("training", 8), labelled_job("a", "absent"), pod_of("a", "", "nodeName: a", 5)});
  CHECK(scored(cluster) == Objects{"queue/unknown ranAnyway a"});
}

TEST_CASE("a workload that stops elsewhere is no evidence for a rule") {
  Cluster cluster({queue("training", 8), labelled_job("a", "absent"), event("a", "Warning", "FailedCreate", "no")});
  CHECK(scored(cluster) == Objects{"queue/unknown undecided a"});
}

std::string review_line(std::string_view name, std::string_view more, std::string_view rule = "queue/exceeds-quota") {
  return fmt::format(
      R"({{"time":{},"event":"review","kind":"Job","namespace":"ml","name":"{}",{},"webhook":"validate",)"
      R"("allowed":true,"findings":[{{"rule":"{}","severity":"error"}}]}})"
      "\n",
      ago(600), name, more, rule);
}

TEST_CASE("the saved log speaks for workloads that are gone, and for findings that are") {
  Cluster cluster({job("ran"), running_pod_of("ran"), job("reused"), running_pod_of("reused"), job("old-log"),
                   running_pod_of("old-log"), event("completed", "Normal", "Completed", ""),
                   event("no-pods", "Warning", "FailedCreate", "")});
  const auto about = [](std::string_view name) { return review_line(name, fmt::format(R"("objectUid":"{}")", name)); };
  const std::string log = "Defaulted container\n" + about("ran") + "[pod/usher-1/usher] " + about("ran") +
                          about("completed") + review_line("no-pods", R"("objectUid":"no-pods")", "pod/quota") +
                          review_line("reused", R"("objectUid":"earlier")") + review_line("old-log", R"("uid":"1")") +
                          review_line("old-log-2", R"("uid":"2")") + review_line("denied", R"("allowed":false)") +
                          review_line("tried", R"("dryRun":true)") + review_line("patched", R"("webhook":"mutate")") +
                          about("cut").substr(0, 90);
  Objects found = scored(cluster, log);
  for (std::string& line : found) line.erase(0, line.find(' ') + 1);
  CHECK(found == Objects{"neverStarted no-pods", "ranAnyway completed", "ranAnyway ran", "ranAnyway old-log",
                         "gone old-log-2", "gone reused", "refused denied"});
  CHECK_THAT(failure_of([&] { scored(cluster, "kind: Job\n"); }), says("usher.log holds no line of the webhook's log"));
}

TEST_CASE("a rule earns nothing while most of what it flagged is unknown") {
  Cluster cluster({queue("training", 8), queued_job("large", "training", 9), refused_by_kueue("large")});
  const auto earned = [&](const std::string& log) {
    return Json::parse(audit_of(cluster, Format::kJson, for_readiness(), log).text)["policyLines"].is_string();
  };
  CHECK(earned(review_line("a", R"("uid":"1")")));
  CHECK_FALSE(earned(review_line("a", R"("uid":"1")") + review_line("b", R"("uid":"2")")));
  cluster.forbidden = {"pods"};
  CHECK_FALSE(earned(""));
}

}  // namespace
}  // namespace usher::tests::stored
