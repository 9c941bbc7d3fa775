#include "tests/server/fixture.h"

#include <fmt/core.h>

#include "base/file.h"
#include "cluster/store.h"
#include "policy/load.h"
#include "server/admission.h"
#include "server/routes.h"
#include "tests/support/catch.h"
#include "validators/rule.h"

namespace usher::server::test {

Fixture::Fixture(std::string_view policy, const Limits& limits)
    : log_file_(std::tmpfile(), [](std::FILE* file) { return std::fclose(file); }),
      state(std::make_unique<State>(limits, fileno(log_file_.get()))) {
  auto scripted = std::make_unique<ScriptedSource>();
  source = scripted.get();
  state->source = std::move(scripted);
  if (policy.empty()) return;
  const std::string text = fmt::format("apiVersion: usher.internal/v1alpha1\nkind: Policy\n{}", policy);
  state->policy.set(std::make_shared<const Policy>(policy::load(text, "policy.yaml", validators::rule_ids())));
}

HttpResponse Fixture::post(Webhook webhook, std::string body) {
  JsonReader reader(kUsualReviewLimits);
  Admission admission(*state, webhook, body);
  for (;;) {
    if (std::optional<HttpResponse> response = admission.attempt(reader)) return std::move(*response);
    if (admission.needs_confirming()) admission.confirmed(source->current);
  }
}

Json Fixture::ask(Webhook webhook, const Json& review) {
  const HttpResponse response = post(webhook, review.dump());
  REQUIRE(response.status == 200);
  Json answer = Json::parse(response.body);
  REQUIRE(answer["apiVersion"] == "admission.k8s.io/v1");
  REQUIRE(answer["kind"] == "AdmissionReview");
  REQUIRE(answer["response"]["uid"] == review["request"]["uid"]);
  return answer["response"];
}

double Fixture::metric(const std::string& series) {
  const std::string text = answer_admin({.method = "GET", .path = "/metrics"}, *state).body;
  const std::size_t line = text.find('\n' + series + ' ');
  INFO(series);
  REQUIRE(line != std::string::npos);
  return std::stod(text.substr(line + series.size() + 2));
}

std::vector<Json> Fixture::finish_log() {
  state.reset();
  const std::string text = read_file(fmt::format("/proc/self/fd/{}", fileno(log_file_.get())));
  std::vector<Json> entries;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) entries.push_back(Json::parse(line));
  }
  return entries;
}

Json captured(std::string_view name) {
  return Json::parse(read_file(fmt::format("{}/tests/data/reviews/{}.json", USHER_SOURCE_DIR, name)));
}

Json faulty_job() {
  Json review = captured("job-create");
  review["request"]["object"]["spec"]["template"]["metadata"]["annotations"] = {
      {"kueue.x-k8s.io/podset-required-topology", "example.com/rack"},
      {"kueue.x-k8s.io/podset-preferred-topology", "example.com/block"}};
  return review;
}

cluster::ViewPointer view_with_links(int links) {
  cluster::Store store;
  store.set_live();
  store.set_known(LocalQueue::kCollection, true);
  store.set_known(ClusterQueue::kCollection, links < 2);
  const Document queue = parse_json(R"({"metadata":{"name":"training"},"spec":{"clusterQueue":"shared"}})");
  if (links > 0) store.put(LocalQueue::kCollection, queue.root(), "ml");
  return store.view();
}

}  // namespace usher::server::test
