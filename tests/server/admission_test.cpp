#include "server/admission.h"

#include <fmt/core.h>

#include "base/version.h"
#include "tests/server/fixture.h"
#include "tests/support/catch.h"

namespace usher::server::test {
namespace {

using testing::says;

constexpr std::string_view kTreePolicy = "queues: {tree: [{name: research, children: [{name: vision}]}]}\n";

std::string requests_series(std::string_view kind, std::string_view mode, std::string_view verdict) {
  return fmt::format(
      R"(usher_admission_requests_total{{kind="{}",mode="{}",operation="CREATE",verdict="{}",webhook="validate"}})",
      kind, mode, verdict);
}

Json job_naming_a_queue() {
  Json review = captured("job-create");
  review["request"]["object"]["metadata"]["labels"] = {{"usher.internal/queue", "vision"}};
  return review;
}

void collect_pointers(const Json& value, const Json::json_pointer& at, std::vector<Json::json_pointer>& pointers) {
  pointers.push_back(at);
  if (!value.is_structured()) return;
  for (const auto& [key, child] : value.items()) {
    if (key != "managedFields") collect_pointers(child, at / key, pointers);
  }
}

TEST_CASE("each captured review is allowed as it is", "[admission]") {
  const auto* name = GENERATE("job-create", "job-delete", "job-finalizer-removal", "job-server-side-dry-run",
                              "jobset-create", "jobset-update", "pod-create", "pod-generate-name");
  CAPTURE(name);
  Fixture server;
  const Json review = captured(name);
  for (const Webhook webhook : {Webhook::kValidate, Webhook::kMutate}) {
    CHECK(server.ask(webhook, review) == Json{{"uid", review["request"]["uid"]}, {"allowed", true}});
  }
  CHECK(server.finish_log().empty());
}

TEST_CASE("a fault is refused, counted, and logged without the object's contents", "[admission]") {
  Fixture server;
  Json response = server.ask(Webhook::kValidate, faulty_job());
  CHECK(response["allowed"] == false);
  CHECK_THAT(response["status"]["message"].get<std::string>(), says("[usher topology/multiple-modes]"));
  CHECK(server.metric(requests_series("Job", "enforce", "deny")) == 1);
  CHECK(server.metric(R"(usher_findings_total{rule="topology/multiple-modes",severity="error"})") == 1);
  CHECK(server.metric(R"(usher_admission_duration_seconds_count{webhook="validate"})") == 1);

  std::vector<Json> log = server.finish_log();
  REQUIRE(log.size() == 1);
  CHECK(log[0]["user"] == "alice");
  CHECK(log[0]["name"] == "finetune");
  CHECK(log[0]["allowed"] == false);
  CHECK(log[0]["findings"][0]["rule"] == "topology/multiple-modes");
  CHECK_THAT(log[0].dump(), !says("example.com/rack"));
}

TEST_CASE("a log line names the workload and its rules, and has messages only on request", "[admission]") {
  Fixture server;
  server.state->logs_messages = GENERATE(false, true);
  const bool with_messages = server.state->logs_messages;
  const Json review = faulty_job();
  server.ask(Webhook::kValidate, review);
  Json line = server.finish_log().at(0);
  CHECK(line["objectUid"] == review["request"]["object"]["metadata"]["uid"]);
  CHECK(line["apiVersion"] == "batch/v1");
  CHECK(line["errorRules"] == Json{"topology/multiple-modes"});
  CHECK(line["findings"][0].contains("message") == with_messages);
}

TEST_CASE("a dry run is counted apart", "[admission]") {
  Fixture server;
  server.state->metrics.expect_requests(Mode::kEnforce);
  Json review = faulty_job();
  review["request"]["dryRun"] = true;
  CHECK(server.ask(Webhook::kValidate, review)["allowed"] == false);
  CHECK(server.metric(R"(usher_dry_runs_total{verdict="deny",webhook="validate"})") == 1);
  CHECK(server.metric(requests_series("Job", "enforce", "deny")) == 0);
  CHECK(server.metric(R"(usher_findings_total{rule="topology/multiple-modes",severity="error"})") == 0);
}

TEST_CASE("while usher is cut off from the API server, each workload is told so", "[admission]") {
  Fixture server;
  server.source->is_cut_off = true;
  CHECK_THAT(server.ask(Webhook::kValidate, captured("job-create"))["warnings"].dump(), says("cannot reach"));
  CHECK(!server.ask(Webhook::kValidate, captured("job-delete")).contains("warnings"));
}

TEST_CASE("a missing queue is forgiven only in a request from a release tool", "[admission]") {
  const Json instance = {{"labels", {{"app.kubernetes.io/instance", "a"}, {"app.kubernetes.io/managed-by", "Helm"}}}};
  const Json helm = {{"annotations", {{"meta.helm.sh/release-name", "a"}}}};
  const Json tracked = {{"annotations", {{"argocd.argoproj.io/tracking-id", "a:batch/Job:ml/finetune"}}}};
  const std::string argo = "system:serviceaccount:argocd:argocd-application-controller";
  const auto [marks, manager, user, allowed] = GENERATE_COPY(table<Json, std::string, std::string, bool>({
      {instance, "kubectl-client-side-apply", "alice", false},
      {instance, "kubectl-create", "helmut", false},
      {instance, "OpenAPI-Generator", "alice", false},
      {helm, "kubectl-client-side-apply", "alice", false},
      {tracked, "kubectl-create", "alice", false},
      {Json::object(), "helm", "alice", false},
      {helm, "helm", "alice", true},
      {helm, "pulumi-resource-kubernetes", "alice", true},
      {instance, "argocd-controller", "an-iam-role", true},
      {tracked, "argocd-controller", "an-iam-role", true},
      {instance, "kubectl-create", argo, true},
  }));
  CAPTURE(marks, manager, user);
  Fixture server;
  server.source->current = view_with_links(0);
  Json review = captured("job-create");
  review["request"]["object"]["metadata"].merge_patch(marks);
  review["request"]["userInfo"]["username"] = user;
  if (GENERATE(true, false)) {
    review["request"]["options"]["fieldManager"] = manager;
  } else {
    review["request"]["options"].erase("fieldManager");
    review["request"]["object"]["metadata"]["managedFields"] = {{{"manager", manager}}};
  }
  const Json response = server.ask(Webhook::kValidate, review);
  CHECK(response["allowed"] == allowed);
  CHECK_THAT(response.dump(), says("[usher queue/unknown]"));
}

TEST_CASE("a refusal names no other namespace", "[admission]") {
  Fixture server;
  server.source->current = view_with_links(1);
  Json review = captured("job-create");
  review["request"]["namespace"] = review["request"]["object"]["metadata"]["namespace"] = "other";
  CHECK_THAT(server.ask(Webhook::kValidate, review).dump(), says("queue/unknown") && !says("namespace ml"));
}

TEST_CASE("a policy that does not load is refused in any mode, unless it is for another version", "[admission]") {
  const auto [text, label, allowed, warned] = GENERATE(table<std::string, std::string, bool, bool>({
      {"mode: warn", "", true, false},
      {"mode: wran", "", false, false},
      {"mode: wran", std::string(version()), false, false},
      {"mode: wran", "99.0.0", true, true},
  }));
  Json review = captured("job-create");
  review["request"]["object"] = {
      {"kind", "ConfigMap"},
      {"metadata", {{"name", "usher-policy"}, {"labels", {{"app.kubernetes.io/version", label}}}}},
      {"data", {{"policy.yaml", text}}}};
  const Json response = Fixture("mode: audit").ask(Webhook::kValidate, review);
  CHECK(response["allowed"] == allowed);
  CHECK(response.contains("warnings") == warned);
  if (warned || !allowed) CHECK_THAT(response.dump(), says("policy.yaml:1:7: "));
}

TEST_CASE("a refused update is Forbidden, which no client answers by deleting the object", "[admission]") {
  Json review = faulty_job();
  CHECK(Fixture().ask(Webhook::kValidate, review)["status"]["code"] == 422);
  review["request"]["operation"] = "UPDATE";
  review["request"]["oldObject"] = captured("job-create")["request"]["object"];
  Json status = Fixture().ask(Webhook::kValidate, review)["status"];
  CHECK(status["code"] == 403);
  CHECK(status["reason"] == "Forbidden");
  CHECK_THAT(status["message"].get<std::string>(), says("invalid:\nspec.template.metadata.annotations"));
}

TEST_CASE("mode warn tells the user, and audit only the logs", "[admission]") {
  const std::string mode = GENERATE("warn", "audit");
  Fixture server("mode: " + mode);
  const Json response = server.ask(Webhook::kValidate, faulty_job());
  CHECK(response["allowed"] == true);
  CHECK(!response.contains("status"));
  CHECK(response.contains("warnings") == (mode == "warn"));
  CHECK(response.contains("auditAnnotations") == (mode == "audit"));
  if (mode == "audit") {
    CHECK(response["auditAnnotations"]["verdict"] == "deny");
    CHECK_THAT(response["auditAnnotations"]["findings"].get<std::string>(), says("[usher topology/multiple-modes]"));
  }
  CHECK(server.metric(requests_series("Job", mode, "deny")) == 1);
  CHECK(server.finish_log().at(0)["mode"] == mode);
}

TEST_CASE("only /mutate patches, and its log line has the fields but not the values", "[admission]") {
  Fixture server(kTreePolicy);
  CHECK(!server.ask(Webhook::kValidate, job_naming_a_queue()).contains("patch"));
  CHECK(server.ask(Webhook::kMutate, job_naming_a_queue())["patchType"] == "JSONPatch");
  CHECK(server.finish_log().back()["patch"] == Json{"/metadata/annotations/usher.internal~1queue-path"});
}

TEST_CASE("an unknown kind is allowed, and its name reaches no metric", "[admission]") {
  Fixture server;
  Json review = faulty_job();
  review["request"]["object"]["kind"] = review["request"]["kind"]["kind"] = "Widget";
  CHECK(server.ask(Webhook::kValidate, review)["allowed"] == true);
  CHECK(server.metric(requests_series("other", "enforce", "allow")) == 1);
}

TEST_CASE("a body that is no review gets 400 with the reason", "[admission]") {
  const std::string head = R"({"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1")";
  const auto [body, reason] = GENERATE_COPY(table<std::string, std::string>({
      {"", "it is empty"},
      {"[]", "it must be a JSON object"},
      {"\xff{}", "not UTF-8"},
      {head, "AdmissionReview: "},
      {"{}", "kind is missing"},
      {R"({"kind":"Pod\u001b"})", R"(kind is "Pod\x1b")"},
      {R"({"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1beta1"})", R"(must be "admission.k8s.io/v1")"},
      {head + "}", "request is missing"},
      {head + R"(,"request":[]})", "request must be an object"},
      {head + R"(,"request":{"uid":1}})", "request.uid must be a string"},
      {head + R"(,"request":{"uid":"1","operation":"PATCH"}})", R"(request.operation is "PATCH")"},
      {std::string(1000, '[') + std::string(1000, ']'), "it must be a JSON object"},
  }));
  const HttpResponse response = Fixture().post(Webhook::kValidate, body);
  CHECK(response.status == 400);
  CHECK_THAT(response.body, says(reason));
}

TEST_CASE("a field of the wrong type, anywhere in the object, gets an answer", "[admission]") {
  Fixture server(kTreePolicy);
  Json review = captured("job-server-side-dry-run");
  review["request"]["object"]["metadata"].erase("managedFields");
  std::vector<Json::json_pointer> pointers;
  collect_pointers(review["request"]["object"], Json::json_pointer("/request/object"), pointers);
  const std::string wrong = GENERATE(as<std::string>(), "null", "-1.5", R"("text")", "[[]]", R"({"a":{}})");
  for (const Json::json_pointer& pointer : pointers) {
    Json changed = review;
    changed[pointer] = Json::parse(wrong);
    for (const Webhook webhook : {Webhook::kValidate, Webhook::kMutate}) server.ask(webhook, changed);
  }
  CHECK(server.metric(R"(usher_errors_total{reason="internal"})") == 0);
  CHECK(server.metric(R"(usher_errors_total{reason="rule_failed"})") == 0);
}

TEST_CASE("a large review waits its turn for a parser's memory", "[admission][limits]") {
  Fixture server("", {.request_memory = 4 << 20});
  Json review = faulty_job();
  review["request"]["options"]["padding"] = std::string(1 << 20, 'x');
  {
    MemoryLease others(server.state->memory);
    REQUIRE(others.grow(3 << 20, MemoryBudget::Use::kUsualBody));
    CHECK(server.post(Webhook::kValidate, review.dump()).status == 429);
  }
  CHECK(server.ask(Webhook::kValidate, review)["allowed"] == false);
  CHECK(server.state->memory.used() == 0);

  review["request"]["options"]["padding"] = std::vector<int>(250'000);
  CHECK_THAT(server.ask(Webhook::kValidate, review)["warnings"].dump(), says("more memory to read"));
}

TEST_CASE("a denial for a missing object is confirmed first", "[admission][confirm]") {
  Fixture server(GENERATE("mode: enforce", "mode: warn"));
  server.source->current = view_with_links(0);
  std::string body = captured("job-create").dump();
  JsonReader reader;
  Admission admission(*server.state, Webhook::kValidate, body);
  REQUIRE(!admission.attempt(reader));
  const ObjectName queue = object_name<LocalQueue>("training", "ml");
  CHECK(admission.to_confirm() == std::vector{queue});

  SECTION("it is missing indeed") {
    admission.confirmed(view_with_links(0));
    CHECK_THAT(admission.attempt(reader).value().body, says("[usher queue/unknown]"));
  }
  SECTION("no answer comes") {
    admission.confirmed(nullptr);
    CHECK_THAT(admission.attempt(reader).value().body,
               says(R"("allowed":true)") && says("did not confirm") && says("[usher queue/unknown]"));
    CHECK(server.metric(R"(usher_errors_total{reason="unconfirmed"})") == 1);
  }
  SECTION("it exists, and so does the next link") {
    admission.confirmed(view_with_links(1));
    REQUIRE(!admission.attempt(reader));
    CHECK(admission.to_confirm() == std::vector{queue, object_name<ClusterQueue>("shared")});
    admission.confirmed(view_with_links(2));
    CHECK_THAT(admission.attempt(reader).value().body, says(R"("allowed":true})"));
    CHECK(server.finish_log().empty());
  }
}

TEST_CASE("a view from files is not confirmed", "[admission][confirm]") {
  Fixture server;
  auto view = std::make_shared<ClusterView>(*view_with_links(0));
  view->live = false;
  server.source->current = view;
  CHECK(server.ask(Webhook::kValidate, captured("job-create"))["allowed"] == false);
}

}  // namespace
}  // namespace usher::server::test
