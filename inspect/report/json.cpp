#include <nlohmann/json.hpp>

#include "inspect/json.h"
#include "inspect/live/json.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

Json finding_json(const File& file, const manifest::Problem& problem) {
  Json json;
  json["rule"] = problem.finding.rule;
  json["severity"] = name_of(problem.finding.severity);
  json["file"] = file.name;
  json["line"] = problem.place.line;
  json["column"] = problem.place.column;
  json["path"] = problem.finding.path.text();
  json["message"] = problem.finding.message;
  json["hint"] = full_hint(problem);
  json["remedies"] = remedies_json(problem.finding);
  json["fixable"] = problem.repairable;
  if (!problem.helm_source.empty()) json["source"] = problem.helm_source;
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
  if (decision.omitted_findings > 0) json["omittedFindings"] = decision.omitted_findings;
  return json;
}

}  // namespace

std::string as_json(std::span<const File> files, const Options& options) {
  Json findings = Json::array();
  Json objects = Json::array();
  Json repaired = Json::array();
  for (const File& file : files) {
    for (const manifest::Problem& problem : file.found.problems) findings.push_back(finding_json(file, problem));
    for (const manifest::JudgedObject& object : file.found.objects) objects.push_back(object_json(file, object));
    for (const manifest::Problem& problem : file.repaired) repaired.push_back(finding_json(file, problem));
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
