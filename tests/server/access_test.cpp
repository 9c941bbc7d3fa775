// Neither size, nor slowness, nor a made-up account gets a workload into a closed queue.
#include <fmt/core.h>

#include "base/work_limit.h"
#include "cluster/store.h"
#include "server/admission.h"
#include "tests/server/fixture.h"
#include "tests/support/catch.h"

namespace usher::server::test {
namespace {

using testing::says;

constexpr std::string_view kGuardedPolicy =
    "nodeLabels: {partitionKeys: [pool]}\n"
    "queues: {tree: [{name: open, accessibleLabels: [cpu]}, {name: vault, submit: {users: [carol]}}]}\n";

Json job_for(std::string_view queue) {
  Json review = captured("job-create");
  review["request"]["object"]["metadata"]["labels"] = {{"usher.internal/queue", queue}};
  return review;
}

// The review with `padding` in place of the text "PADDING".
std::string verdict_with(Fixture& server, const Json& review, const std::string& padding) {
  std::string body = review.dump();
  body.replace(body.find(R"("PADDING")"), 9, padding);
  const HttpResponse response = server.post(Webhook::kValidate, body);
  REQUIRE(response.status == 200);
  return response.body;
}

std::string list_of_many(std::string_view item, std::size_t count) {
  std::string list = "[";
  while (count-- > 0) list.append(item) += ',';
  list.back() = ']';
  return list;
}

std::string outlined(std::string text, Outline outline) {
  cut_to_outline(text, outline);
  return text;
}

TEST_CASE("an outline keeps each item that bears on access at its index", "[outline]") {
  const std::string text = R"({"args":["a","labels","\"]"],"jobs":[1,{"a":2},[{},{"labels":{}}],{"b":[]}],"none":[],)"
                           R"("nodeAffinity":{"values":[1,2]},"request":{"userInfo":{"groups":["a","b"]}}})";
  CHECK(outlined(text, Outline::kForAccess) ==
        R"({"args":["a"],"jobs":[1,0,[{},{"labels":{}}]],"none":[],)"
        R"("nodeAffinity":{"values":[1,2]},"request":{"userInfo":{"groups":["a","b"]}}})");
  CHECK(
      outlined(text, Outline::kFirstItems) ==
      R"({"args":["a"],"jobs":[1],"none":[],"nodeAffinity":{"values":[1]},"request":{"userInfo":{"groups":["a","b"]}}})");
}

TEST_CASE("an outline of text that is no JSON is no longer than the text", "[outline]") {
  const std::string text = GENERATE(as<std::string>(), "]]}", "[1,,,,]", "[\"", "[\"\\", ":,", std::string(101, '['));
  CHECK(outlined(text, Outline::kForAccess).size() <= text.size());
}

TEST_CASE("a padded object gets the verdict of the rules on access", "[admission][limits]") {
  const std::string padding = GENERATE(list_of_many(R"("")", 310'000), std::string(5000, '[') + std::string(5000, ']'));
  Fixture server(kGuardedPolicy);
  const auto verdict = [&](std::string_view queue, std::string_view pool) {
    Json review = job_for(queue);
    Json& pod = review["request"]["object"]["spec"]["template"]["spec"];
    pod["containers"][0]["args"] = "PADDING";
    pod["nodeSelector"] = {{"pool", pool}};
    return verdict_with(server, review, padding);
  };
  CHECK_THAT(verdict("open", "cpu"), says(R"("allowed":true)") && says("only its access to queues was checked"));
  CHECK_THAT(verdict("vault", "cpu"), says(R"("allowed":false)") && says("[usher queue/forbidden]"));
  CHECK_THAT(verdict("open", "gpu"), says(R"("allowed":false)") && says("[usher label/not-accessible]"));
  CHECK(server.metric(R"(usher_errors_total{reason="json_limit"})") == 3);
}

TEST_CASE("padding in the fields on access is refused only where the policy guards queues", "[admission][limits]") {
  Json review = job_for("open");
  review["request"]["object"]["spec"]["template"]["spec"]["affinity"]["nodeAffinity"] = "PADDING";
  const auto [policy, expected] = GENERATE(table<std::string, std::string>({
      {std::string(kGuardedPolicy), R"("allowed":false)"},
      {fmt::format("{}help: '#platform'", kGuardedPolicy), R"(\nfor help: #platform")"},
      {fmt::format("{}exempt: {{users: [alice]}}", kGuardedPolicy), R"("allowed":true})"},
      {"", R"("allowed":true,"warnings")"},
  }));
  Fixture server(policy);
  CHECK_THAT(verdict_with(server, review, list_of_many("0", 310'000)), says(expected));
}

cluster::ViewPointer numbered_nodes(int count) {
  cluster::Store store;
  store.set_known(cluster::NodeRecord::kCollection, true);
  for (int number = 0; number < count; ++number) {
    const Json node = {
        {"metadata", {{"name", fmt::format("n{}", number)}, {"labels", {{"rank", std::to_string(number)}}}}}};
    store.put(cluster::NodeRecord::kCollection, parse_json(node.dump()).root());
  }
  return store.view();
}

TEST_CASE("a small review that makes much work leaves the thread of the usual ones", "[admission][limits]") {
  Fixture server;
  server.source->current = numbered_nodes(200);
  const int term_count = GENERATE(1, 100);
  Json terms = Json::array();
  for (int bound = 0; bound < term_count; ++bound) {
    terms.push_back(
        {{"matchExpressions", {{{"key", "rank"}, {"operator", "Gt"}, {"values", {std::to_string(bound)}}}}}});
  }
  Json review = captured("job-create");
  review["request"]["object"]["spec"]["template"]["spec"]["affinity"] = {
      {"nodeAffinity", {{"requiredDuringSchedulingIgnoredDuringExecution", {{"nodeSelectorTerms", terms}}}}}};
  std::string body = review.dump();
  JsonReader reader(kUsualReviewLimits);
  Admission admission(*server.state, Webhook::kValidate, body);
  std::optional<HttpResponse> response = admission.attempt(reader);
  CHECK(admission.is_slow() == (term_count > 1));
  if (!response) response = admission.attempt(reader);
  CHECK_THAT(response.value().body, says(R"("allowed":true)"));
}

TEST_CASE("work ends at its deadline, but only while a limit is set", "[limits]") {
  {
    const WorkLimit passed(Clock::now());
    CHECK_NOTHROW(spend_work(WorkLimit::kStepsPerLook - 1));
    CHECK_THROWS_AS(spend_work(), OutOfTime);
  }
  CHECK_NOTHROW(spend_work(WorkLimit::kStepsPerLook));
  const WorkLimit distant(Clock::time_point::max());
  CHECK_NOTHROW(spend_work(WorkLimit::kStepsPerLook));
}

TEST_CASE("optional work that runs out of time ends alone", "[limits]") {
  const auto endless = [] {
    for (;;) spend_work();
  };
  {
    const WorkLimit limit(Clock::time_point::max(), Clock::now() + std::chrono::milliseconds(5));
    CHECK_FALSE(run_optional_work(endless));
    CHECK_FALSE(run_optional_work([] { FAIL("it began after its time"); }));
    CHECK_NOTHROW(spend_work(WorkLimit::kStepsPerLook));
  }
  {
    const WorkLimit passed(Clock::now(), Clock::time_point::max());
    CHECK(run_optional_work([] {}));
    CHECK_THROWS_AS(spend_work(WorkLimit::kStepsPerLook), OutOfTime);
  }
  const WorkLimit first_attempt(Clock::now());
  CHECK_THROWS_AS(run_optional_work(endless), OutOfTime);
}

TEST_CASE("an operator's account in the namespace default has access only if the policy lists it", "[admission]") {
  const auto [namespace_name, more_policy, queue, allowed] =
      GENERATE(table<std::string, std::string, std::string, bool>({
          {"ray-system", "", "vault", true},
          {"default", "", "vault", false},
          {"default", "", "open", true},
          {"default", "controllers: ['system:serviceaccount:default:kuberay-operator']", "vault", true},
      }));
  Json review = faulty_job();
  review["request"]["userInfo"]["username"] = fmt::format("system:serviceaccount:{}:kuberay-operator", namespace_name);
  Json& metadata = review["request"]["object"]["metadata"];
  metadata["labels"] = {{"usher.internal/queue", queue}};
  metadata["ownerReferences"] = {{{"apiVersion", "ray.io/v1"}, {"kind", "RayJob"}, {"name", "parent"}}};
  CHECK(Fixture(fmt::format("{}{}", kGuardedPolicy, more_policy)).ask(Webhook::kValidate, review)["allowed"] ==
        allowed);
}

TEST_CASE("a refusal names no other user, and no queue that this one may not use", "[admission]") {
  Fixture server(kGuardedPolicy);
  CHECK_THAT(server.ask(Webhook::kValidate, job_for("vault")).dump(), says("queue/forbidden") && !says("carol"));
  CHECK_THAT(server.ask(Webhook::kValidate, job_for("vaul")).dump(), says("queue/unknown") && !says("vault"));
}

}  // namespace
}  // namespace usher::server::test
