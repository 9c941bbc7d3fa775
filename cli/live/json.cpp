#include "cli/live/json.h"

#include <nlohmann/json.hpp>

namespace usher::cli::live {

Json json_of(const model::Decision& decision, const model::Kind& kind) {
  Json findings = Json::array();
  for (const model::Finding& finding : decision.findings) {
    findings.push_back({{"rule", finding.rule},
                        {"severity", model::name_of(finding.severity)},
                        {"path", finding.path.text()},
                        {"message", finding.message},
                        {"hint", finding.hint},
                        {"remedies", remedies_json(finding)}});
  }
  return {{"group", kind.group},
          {"kind", kind.name},
          {"namespace", decision.namespace_name},
          {"name", decision.name},
          {"verdict", model::name_of(decision.verdict)},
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

}  // namespace usher::cli::live
