#include <nlohmann/json.hpp>

#include "inspect/json.h"
#include "inspect/live/json.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

Json finding_json(const File& file, const manifest::PlacedFinding& placed) {
  Json json;
  json["rule"] = placed.finding.rule;
  json["severity"] = name_of(placed.finding.severity);
  json["file"] = file.name;
  json["line"] = placed.place.line;
  json["column"] = placed.place.column;
  json["path"] = placed.finding.path.text();
  json["message"] = placed.finding.message;
  json["hint"] = full_hint(placed);
  json["remedies"] = remedies_json(placed.finding);
  json["fixable"] = placed.repairable;
  if (!placed.helm_source.empty()) json["source"] = placed.helm_source;
  return json;
}

Json object_json(const File& file, const manifest::JudgedObject& object) {
  const Decision& decision = object.decision;
  Json json;
  json["file"] = file.name;
  json["line"] = object.line;
  json["kind"] = decision.kind;
  json["namespace"] = decision.namespace_name;
  json["name"] = decision.name;
  json["verdict"] = name_of(decision.verdict);
  json["queue"] = text_or_null(decision.queue);
  json["patch"] = decision.patch.empty() ? Json::array() : Json::parse(to_json(decision.patch));
  if (!decision.help.empty()) json["help"] = decision.help;
  if (decision.omitted_findings > 0) json["omittedFindings"] = decision.omitted_findings;
  return json;
}

}  // namespace

std::string as_json(std::span<const File> files, const Options& options) {
  Json findings = Json::array();
  Json objects = Json::array();
  Json repaired = Json::array();
  for (const File& file : files) {
    for (const manifest::PlacedFinding& placed : file.found.findings) findings.push_back(finding_json(file, placed));
    for (const manifest::JudgedObject& object : file.found.objects) objects.push_back(object_json(file, object));
    for (const manifest::PlacedFinding& placed : file.repaired) repaired.push_back(finding_json(file, placed));
  }
  // An ordered object copies its members when it grows, so they are filled in afterwards.
  Json json{{"findings", nullptr}, {"objects", nullptr}};
  if (Json unread = live::json_of(options.unread); !unread.empty()) json["unread"] = std::move(unread);
  if (!repaired.empty()) json["repaired"] = std::move(repaired);
  json["findings"] = std::move(findings);
  json["objects"] = std::move(objects);
  return dumped(json);
}

}  // namespace usher::inspect::report
