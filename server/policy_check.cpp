#include "server/policy_check.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/version.h"
#include "validators/load_policy.h"

namespace usher::server {
namespace {

constexpr std::string_view kPolicyKey = "policy.yaml";

// Empty if it loads.
std::string fault_in_policy(const Value& text) {
  if (!text.is_string()) return "it is missing";
  try {
    validators::load_policy(text.text(), kPolicyKey);
    return {};
  } catch (const std::runtime_error& error) {
    return printable(error.what());
  }
}

}  // namespace

bool changes_policy(const Review& review) {
  const Value& object = *review.object;
  return object["kind"].string() == "ConfigMap" && object.at("metadata.name").string().ends_with("-policy");
}

Decision decide_on_policy(const Review& review) {
  const Value& metadata = (*review.object)["metadata"];
  Decision decision{.kind = "ConfigMap",
                    .namespace_name = std::string(review.namespace_name),
                    .name = std::string(metadata["name"].string()),
                    .is_update = review.operation == validators::Operation::kUpdate};
  const std::string fault = fault_in_policy((*review.object)["data"][kPolicyKey]);
  if (fault.empty() || metadata["deletionTimestamp"].is_set()) return decision;

  const std::string_view meant_for = metadata["labels"]["app.kubernetes.io/version"].string();
  const bool is_ours = meant_for.empty() || meant_for == version();
  decision.verdict = is_ours ? Verdict::kDeny : Verdict::kWarn;
  Finding& finding = decision.findings.emplace_back();
  finding.severity = is_ours ? Severity::kError : Severity::kWarning;
  finding.path = FieldPath().child("data").child(kPolicyKey);
  finding.message = fmt::format("usher {} cannot load this policy: {}", version(), fault);
  finding.hint = is_ours ? "correct it: no new pod of usher could start with it"
                         : fmt::format("unless version {} knows better, its pods will not start", quote(meant_for));
  return decision;
}

}  // namespace usher::server
