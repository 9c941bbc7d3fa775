#include "inspect/audit/saved_log.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

#include "base/json.h"

namespace usher::inspect::audit {

void SavedLog::add_review(const Value& line) {
  if (line["event"].text() != "review" || line["webhook"].text() != "validate" || line["dryRun"].is_true()) return;
  const auto text = [&](std::string_view key) { return std::string(line[key].text()); };
  const bool was_refused = !line["allowed"].is_true();
  // An object that is refused gets a new uid with each try.
  const std::string uid = was_refused ? "" : text("objectUid");
  const std::string key =
      fmt::format("{} {} {} {} {}", text("namespace"), text("kind"), text("name"), uid, was_refused);
  const stuck::Seconds time = stuck::seconds_of(line["time"]);
  Logged& logged =
      objects_.try_emplace(key, Logged{text("kind"), text("namespace"), text("name"), uid, time, was_refused})
          .first->second;
  logged.first_seen = std::min(logged.first_seen, time);
  const auto add = [&](const Value& rule, Severity severity) {
    Severity& gravest = logged.rules[std::string(rule.text())];
    gravest = std::max(gravest, severity);
  };
  for (const Value& rule : line["errorRules"].items()) add(rule, Severity::kError);
  for (const Value& rule : line["warningRules"].items()) add(rule, Severity::kWarning);
  for (const Value& finding : line["findings"].items())
    add(finding["rule"], finding["severity"].text() == "error" ? Severity::kError : Severity::kWarning);
}

void SavedLog::read(std::istream& lines, const std::string& name) {
  bool has_text = false;
  bool has_own_line = false;
  Document document;
  for (std::string line; std::getline(lines, line);) {
    has_text = has_text || !trim(line).empty();
    const std::size_t start = line.find('{');
    document.clear();
    // A log may be cut in the middle of a line, or hold other programs' lines.
    if (start == std::string::npos || try_parse_json(std::string_view(line).substr(start), document)) continue;
    if (!document.root()["event"].is_string() || !document.root()["time"].is_string()) continue;
    has_own_line = true;
    add_review(document.root());
  }
  if (lines.bad()) throw std::system_error(errno, std::generic_category(), "cannot read " + name);
  if (has_text && !has_own_line) {
    throw std::runtime_error(
        fmt::format("{} holds no line of the webhook's log; save that as `kubectl logs` prints it", name));
  }
}

void SavedLog::read_file(const std::string& path) {
  if (path == "-") return read(std::cin, "standard input");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
  read(file, path);
}

}  // namespace usher::inspect::audit
