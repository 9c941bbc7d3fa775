#include "server/decision_log.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "server/answer.h"

namespace usher::server {
namespace {

constexpr std::size_t kMostLoggedItems = 10;

template <class Item>
std::span<const Item> logged_part(const std::vector<Item>& items) {
  return std::span(items).first(std::min(items.size(), kMostLoggedItems));
}

std::vector<std::string_view> rules_with(Severity severity, const Decision& decision) {
  std::vector<std::string_view> rules;
  for (const Finding& finding : decision.findings) {
    const bool is_new = !finding.rule.empty() && !contains(rules, finding.rule);
    if (finding.severity == severity && is_new) rules.push_back(finding.rule);
  }
  return rules;
}

void add_findings(LogLine& line, const Decision& decision, bool with_messages) {
  if (decision.findings.empty()) return;
  line.texts("errorRules", rules_with(Severity::kError, decision))
      .texts("warningRules", rules_with(Severity::kWarning, decision));
  std::string array = "[";
  for (const Finding& finding : logged_part(decision.findings)) {
    LogLine::append_text(array.append(R"({"rule":)"), finding.rule);
    array.append(R"(,"severity":")").append(name_of(finding.severity)).append(R"(","path":)");
    LogLine::append_text(array, finding.path.text());
    if (with_messages) LogLine::append_text(array.append(R"(,"message":)"), finding.message);
    array += "},";
  }
  array.back() = ']';
  line.json("findings", array).number("findingCount", decision.findings.size() + decision.omitted_findings);
}

void add_patch(LogLine& line, const Patch& patch) {
  std::vector<std::string_view> pointers;
  for (const PatchStep& step : logged_part(patch)) pointers.emplace_back(step.pointer);
  line.texts("patch", pointers).number("patchCount", patch.size());
}

}  // namespace

void log_decision(Log& log, Webhook webhook, const Review& review, const Decision& decision, bool with_messages) {
  const bool patched = sends_patch(decision, webhook);
  if (decision.findings.empty() && !patched) return;
  LogLine line(LogLine::Level::kInfo, "review");
  line.text("webhook", name_of(webhook))
      .text("uid", review.uid)
      .text("operation", name_of(review.operation))
      .text("objectUid", review.object->at("metadata.uid").string())
      .text("apiVersion", (*review.object)["apiVersion"].string())
      .text("kind", decision.kind)
      .text("namespace", decision.namespace_name)
      .text("name", decision.name)
      .text("user", review.user.name)
      .text("queue", decision.queue)
      .text("verdict", name_of(decision.verdict))
      .text("mode", name_of(decision.mode))
      .flag("allowed", !decision.refuses())
      .flag("dryRun", review.dry_run);
  add_findings(line, decision, with_messages);
  if (patched) add_patch(line, decision.patch);
  log.write(line);
}

}  // namespace usher::server
