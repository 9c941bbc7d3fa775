#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/decision.h"
#include "diagnostic/remedy_builder.h"
#include "workload/workload.h"

namespace usher {

// Collects one rule's findings. A returned reference is valid until the next call.
//
//   report.error(replicas, "the quota holds 4 pods, and the Job has 9");
//   report.remedy("ask for 4 pods").set(replicas, 4).fewer_pods();
//
// Without a hint, the remedies' sentences are the hint.
class Report {
 public:
  static constexpr std::size_t kMostFindings = 200;

  explicit Report(const Workload& workload) : workload_(workload) {}

  // Cold, so that the compiler moves the wording of each fault out of the way of the checks.
  [[gnu::cold]] Finding& add(Severity severity, FieldPath path, std::string message, std::string hint);
  // The field's value is the offender.
  [[gnu::cold]] Finding& add(Severity severity, const Value& field, std::string message, std::string hint);

  template <class Place>
  Finding& error(const Place& place, std::string message, std::string hint = {}) {
    return add(Severity::kError, place, std::move(message), std::move(hint));
  }
  template <class Place>
  Finding& warning(const Place& place, std::string message, std::string hint = {}) {
    return add(Severity::kWarning, place, std::move(message), std::move(hint));
  }

  // Adds a remedy to the last finding; give the best first. `text` is one line that names the value to write.
  [[gnu::cold]] RemedyBuilder remedy(std::string text);

  // Short for the remedy "write KEY: VALUE".
  [[gnu::cold]] RemedyBuilder write(const Field& field, std::string_view text);
  [[gnu::cold]] RemedyBuilder write(const Field& field, std::int64_t number);
  [[gnu::cold]] RemedyBuilder write_json(const Field& field, std::string json);
  // The same for a file's mode, whose octal `digits` have no zero in front.
  [[gnu::cold]] RemedyBuilder write_octal(const Value& mode, std::string_view digits);
  // Short for the remedy "remove KEY".
  [[gnu::cold]] RemedyBuilder remove(const Value& field);

  std::vector<Finding>& findings() { return findings_; }
  std::size_t omitted() const { return omitted_; }

 private:
  const Workload& workload_;
  std::vector<Finding> findings_;
  std::size_t omitted_ = 0;
  std::optional<Finding> discarded_;
  Finding* last_ = nullptr;
};

constexpr Severity error_if(bool certain) { return certain ? Severity::kError : Severity::kWarning; }

// `key: "value"`, as a line of a manifest.
std::string entry_line(std::string_view key, std::string_view value);
// `pod set "workers"`, or "the Job" where the object has only its own pods.
std::string name_pods(const Workload& workload, const PodSet& pods);
// "one pod of the Job", or "the Pod".
std::string name_one_pod(const Workload& workload, const PodSet& pods);

}  // namespace usher
