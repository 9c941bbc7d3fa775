#include "inspect/live/json.h"

#include <nlohmann/json.hpp>

namespace usher::inspect::live {

Json json_of(const Decision& decision, const Kind& kind) {
  Json findings = Json::array();
  for (const Finding& finding : decision.findings) {
    findings.push_back({{"rule", finding.rule},
                        {"severity", name_of(finding.severity)},
                        {"path", finding.path.text()},
                        {"message", finding.message},
                        {"hint", finding.hint},
                        {"remedies", remedies_json(finding)}});
  }
  return {{"group", kind.group},
          {"kind", kind.name},
          {"namespace", decision.namespace_name},
          {"name", decision.name},
          {"verdict", name_of(decision.verdict)},
          {"queue", text_or_null(decision.queue)},
          {"findings", std::move(findings)}};
}

Json json_of(std::span<const cluster::Gap> gaps) {
  Json list = Json::array();
  for (const cluster::Gap& gap : gaps) {
    if (gap.matters()) list.push_back({{"resource", gap.resource}, {"cause", gap.cause}});
  }
  return list;
}

}  // namespace usher::inspect::live
