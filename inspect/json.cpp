#include "inspect/json.h"

#include <nlohmann/json.hpp>

namespace usher::inspect {

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json remedies_json(const Finding& finding) {
  Json remedies = Json::array();
  for (const Remedy& remedy : finding.remedies) {
    Json& json = remedies.emplace_back(Json{{"text", remedy.text}, {"changesWork", remedy.changes_work()}});
    if (!remedy.patch.empty()) json["patch"] = Json::parse(to_json(remedy.patch));
  }
  if (remedies.empty() && !finding.hint.empty())
    remedies.push_back({{"text", advice_on_one_line(finding)}, {"changesWork", false}});
  return remedies;
}

std::string dumped(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace usher::inspect
