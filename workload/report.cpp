#include "workload/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "base/json.h"
#include "base/text.h"
#include "base/work_limit.h"

namespace usher {

Finding& Report::add(Severity severity, FieldPath path, std::string message, std::string hint) {
  Finding finding;
  finding.severity = severity;
  finding.path = std::move(path);
  finding.message = std::move(message);
  finding.hint = std::move(hint);
  if (findings_.size() < kMostFindings) return *(last_ = &findings_.emplace_back(std::move(finding)));

  spend_work(kMostFindings);
  // However many warnings came first, an error has to count.
  ++omitted_;
  const auto warning = std::ranges::find(findings_, Severity::kWarning, &Finding::severity);
  last_ = severity == Severity::kError && warning != findings_.end() ? &*warning : &discarded_.emplace();
  return *last_ = std::move(finding);
}

Finding& Report::add(Severity severity, const Value& field, std::string message, std::string hint) {
  Finding& finding = add(severity, workload_.path_of(field), std::move(message), std::move(hint));
  finding.offender = field.text();
  if (workload_.builder == nullptr) return finding;
  // Built pods share the user's lines, so the path does not tell which of them this is about.
  const Value* top = &field;
  while (top->parent() != nullptr) top = top->parent();
  const auto pods = std::ranges::find(workload_.pod_sets, top, &PodSet::pod_template);
  if (pods != workload_.pod_sets.end())
    finding.pod_sets = {static_cast<std::size_t>(pods - workload_.pod_sets.begin())};
  return finding;
}

RemedyBuilder Report::remedy(std::string text) {
  assert(last_ != nullptr);
  return {last_->remedies.emplace_back(Remedy{std::move(text)}), *workload_.object};
}

RemedyBuilder Report::write_json(const Field& field, std::string json) {
  const FieldPath path = field.path_in(*workload_.object);
  const std::string key = path.last_key().empty() ? "-" : shorten(path.last_key(), 320) + ':';
  return remedy(printable(fmt::format("write {} {}", key, shorten(json, 320)))).set_json(path, std::move(json));
}

RemedyBuilder Report::write(const Field& field, std::string_view text) { return write_json(field, json_string(text)); }

RemedyBuilder Report::write(const Field& field, std::int64_t number) {
  return write_json(field, std::to_string(number));
}

RemedyBuilder Report::write_octal(const Value& mode, std::string_view digits) {
  return remedy(fmt::format("write {}: 0{}, which YAML reads as octal", mode.key(), digits))
      .set(mode, std::stoll(std::string(digits), nullptr, 8));
}

RemedyBuilder Report::remove(const Value& field) {
  return remedy(field.key().empty() ? "remove this item" : "remove " + printable(shorten(field.key(), 320)))
      .remove(field);
}

std::string entry_line(std::string_view key, std::string_view value) {
  std::string quoted;
  append_json_string(quoted, shorten(value, 320));
  return printable(fmt::format("{}: {}", shorten(key, 320), quoted));
}

std::string name_pods(const Workload& workload, const PodSet& pods) {
  if (workload.pod_sets.size() == 1 && (pods.name.empty() || pods.name == workload.name))
    return "the " + workload.kind->name;
  if (pods.name.empty()) return fmt::format("pod set {}", &pods - workload.pod_sets.data());
  return "pod set " + quote(pods.name);
}

std::string name_one_pod(const Workload& workload, const PodSet& pods) {
  return (workload.kind->is_pod() ? "" : "one pod of ") + name_pods(workload, pods);
}

}  // namespace usher
