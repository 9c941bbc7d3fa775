#include "validators/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/json.h"
#include "model/text.h"

namespace usher::validators {

Finding& Report::add(model::Severity severity, model::FieldPath path, std::string message, std::string hint) {
  Finding finding;
  finding.severity = severity;
  finding.path = std::move(path);
  finding.message = std::move(message);
  finding.hint = std::move(hint);
  if (findings_.size() < kMostFindings) return findings_.emplace_back(std::move(finding));

  // However many warnings came first, an error has to count.
  ++omitted_;
  const auto warning = std::ranges::find(findings_, model::Severity::kWarning, &Finding::severity);
  if (severity == model::Severity::kError && warning != findings_.end()) return *warning = std::move(finding);
  return discarded_.emplace();
}

Finding& Report::add(model::Severity severity, const model::Value& field, std::string message, std::string hint) {
  Finding& finding = add(severity, workload_.path_of(field), std::move(message), std::move(hint));
  finding.offender = field.text();
  return finding;
}

std::string entry_line(std::string_view key, std::string_view value) {
  std::string quoted;
  model::append_json_string(quoted, model::shorten(value, 320));
  return model::printable(fmt::format("{}: {}", model::shorten(key, 320), quoted));
}

std::string name_pods(const model::Workload& workload, const model::PodSet& pods) {
  if (workload.pod_sets.size() == 1 && (pods.name.empty() || pods.name == workload.name))
    return "the " + workload.kind->name;
  if (pods.name.empty()) return fmt::format("pod set {}", &pods - workload.pod_sets.data());
  return "pod set " + model::quote(pods.name);
}

}  // namespace usher::validators
