#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/version.h"
#include "document/layout.h"
#include "inspect/json.h"
#include "inspect/report/report.h"
#include "validators/rule.h"

namespace usher::inspect::report {
namespace {

std::string uri_of_path(std::string_view path) {
  if (path.starts_with("./")) path.remove_prefix(2);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path) {
    const bool safe = is_letter_or_digit(byte) || document::is_one_of(byte, "/-._~");
    uri += safe ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return uri;
}

Json sarif_rule(const validators::Rule& rule) {
  Json json;
  json["id"] = rule.id;
  json["shortDescription"]["text"] = rule.summary;
  json["fullDescription"]["text"] = rule.explanation;
  json["help"]["text"] = rule.explanation;
  json["defaultConfiguration"]["level"] = name_of(rule.severity);
  return json;
}

Json sarif_fix(const File& file, const manifest::PlacedFinding& placed) {
  Json change;
  change["artifactLocation"]["uri"] = uri_of_path(file.name);
  for (const manifest::PlacedFinding::Replacement& edit : placed.replacements) {
    const Json region{{"startLine", edit.from.line},
                      {"startColumn", edit.from.column},
                      {"endLine", edit.to.line},
                      {"endColumn", edit.to.column}};
    change["replacements"].push_back({{"deletedRegion", region}, {"insertedContent", {{"text", edit.text}}}});
  }
  Json fix;
  fix["description"]["text"] = placed.finding.hint.empty() ? placed.finding.message : placed.finding.hint;
  fix["artifactChanges"].push_back(std::move(change));
  return fix;
}

Json sarif_result(const File& file, const manifest::PlacedFinding& placed) {
  Json location;
  location["physicalLocation"]["artifactLocation"]["uri"] = uri_of_path(file.name);
  Json& region = location["physicalLocation"]["region"];
  region["startLine"] = placed.place.line;
  region["startColumn"] = placed.place.column;
  region["endColumn"] = placed.place.end_column();
  Json json;
  json["ruleId"] = placed.finding.rule;
  json["level"] = name_of(placed.finding.severity);
  json["message"]["text"] = full_message(placed);
  json["locations"].push_back(std::move(location));
  if (!placed.replacements.empty()) json["fixes"].push_back(sarif_fix(file, placed));
  return json;
}

}  // namespace

std::string as_sarif(std::span<const File> files, const Options& options) {
  Json run;
  Json& driver = run["tool"]["driver"];
  driver["name"] = "usher";
  driver["version"] = version();
  for (const validators::Rule* rule : options.rules) driver["rules"].push_back(sarif_rule(*rule));
  run["columnKind"] = "unicodeCodePoints";
  Json& results = run["results"] = Json::array();
  for (const File& file : files) {
    for (const manifest::PlacedFinding& placed : file.found.findings) results.push_back(sarif_result(file, placed));
  }
  Json json;
  json["$schema"] = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  json["version"] = "2.1.0";
  json["runs"].push_back(std::move(run));
  return dumped(json);
}

}  // namespace usher::inspect::report
