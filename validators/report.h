#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/decision.h"
#include "model/workload.h"

namespace usher::validators {

using model::Finding;

// Collects one rule's faults. The returned reference serves to fill in more, until the next call.
class Report {
 public:
  static constexpr std::size_t kMostFindings = 200;

  explicit Report(const model::Workload& workload) : workload_(workload) {}

  // Cold, so that the compiler moves the wording of each fault out of the way of the checks.
  [[gnu::cold]] Finding& add(model::Severity severity, model::FieldPath path, std::string message, std::string hint);
  // The field's value is the offender.
  [[gnu::cold]] Finding& add(model::Severity severity, const model::Value& field, std::string message,
                             std::string hint);

  template <class Place>
  Finding& error(const Place& place, std::string message, std::string hint) {
    return add(model::Severity::kError, place, std::move(message), std::move(hint));
  }
  template <class Place>
  Finding& warning(const Place& place, std::string message, std::string hint) {
    return add(model::Severity::kWarning, place, std::move(message), std::move(hint));
  }

  std::vector<Finding>& findings() { return findings_; }
  std::size_t omitted() const { return omitted_; }

 private:
  const model::Workload& workload_;
  std::vector<Finding> findings_;
  std::size_t omitted_ = 0;
  std::optional<Finding> discarded_;
};

constexpr model::Severity error_if(bool certain) {
  return certain ? model::Severity::kError : model::Severity::kWarning;
}

// `key: "value"`, as a line of a manifest.
std::string entry_line(std::string_view key, std::string_view value);
// `pod set "workers"`, or "the Job" where the object has only its own pods.
std::string name_pods(const model::Workload& workload, const model::PodSet& pods);

}  // namespace usher::validators
