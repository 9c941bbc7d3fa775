// Any body gets 400 or a well-formed answer from both webhooks, and no rule throws.
#include <fcntl.h>

#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cluster/source.h"
#include "policy/load.h"
#include "server/admission.h"
#include "validators/decide.h"
#include "validators/rule.h"

namespace usher::server {
namespace {

constexpr std::string_view kPolicy = R"(
apiVersion: usher.internal/v1alpha1
kind: Policy
namespaceModes: [{namespace: warn, mode: warn}, {namespace: audit, mode: audit}]
nodeLabels: {partitionKeys: [pool]}
topology: {levels: [block, rack]}
queues:
  writeTo: yunikorn.apache.org/queue
  tree:
    - {name: research, accessibleLabels: [gpu], defaultLabel: gpu, children: [{name: batch}, {name: vision}]}
    - {name: users, autoCreate: true, submit: {groups: [ml]}}
  placement: ["g:ml:users.%user"]
)";

State& shared_state() {
  static const auto state = [] {
    auto made = std::make_unique<State>(Limits(), open("/dev/null", O_WRONLY));
    made->policy.set(std::make_shared<const Policy>(policy::load(kPolicy, "policy", validators::rule_ids())));
    made->source = cluster::open_source({});
    return made;
  }();
  return *state;
}

void require(bool condition) {
  if (!condition) std::abort();
}

void call(Webhook webhook, std::string& body) {
  static JsonReader reader;
  State& state = shared_state();
  Admission admission(state, webhook, body);
  std::optional<HttpResponse> attempt;
  while (!attempt) attempt = admission.attempt(reader);
  const HttpResponse& response = *attempt;
  if (response.status != 200) return require(response.status == 400);

  nlohmann::json answer = nlohmann::json::parse(response.body)["response"];
  require(answer["allowed"] == true || !answer["status"]["details"]["causes"].empty());
  require(webhook == Webhook::kMutate || !answer.contains("patch"));
  for (const nlohmann::json& warning : answer["warnings"]) {
    require(warning.get<std::string>().find_first_of("\n\r\t\x1b") == std::string::npos);
  }

  // Here an exception is not caught.
  const Review review = read_review(reader.read(body), body);
  require(answer["uid"] == std::string(review.uid));
  require(
      validators::decide(review.request(webhook), {*state.policy.get(), *state.source->view()}).failed_rules.empty());
}

}  // namespace
}  // namespace usher::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string body(data, data + size);
  usher::server::call(usher::server::Webhook::kMutate, body);
  usher::server::call(usher::server::Webhook::kValidate, body);
  return 0;
}
