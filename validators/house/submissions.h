#pragma once

#include <array>
#include <deque>
#include <memory_resource>
#include <optional>
#include <string_view>

#include "validators/subject.h"
#include "view/admission_policies.h"
#include "workload/children/children.h"

namespace usher::validators {

// One request to create an object that follows from the workload. Its trees are built when a policy first matches it.
class Submission {
 public:
  enum class Sort { kOwnObject, kJob, kPod };

  Submission(const Subject& subject, Sort what, const PodSet* of_pods);

  const Sort sort;
  const PodSet* const pods;  // null for the workload's own object

  // Nothing where usher cannot tell.
  std::optional<bool> is_matched_by(const ResourceMatch& match) const;
  const Child& child() const;
  // The values of `object` and `request`.
  const Value& object(Outlook outlook) const;
  const Value& request(Outlook outlook) const;

 private:
  std::optional<bool> is_among(std::span<const ResourceMatch::Rule> rules, bool in_any_version) const;

  const Subject& subject_;
  std::string_view group_;
  std::string_view version_ = "v1";
  std::string_view resource_ = "pods";
  // The first block holds a usual pod.
  mutable std::pmr::monotonic_buffer_resource memory_{16 << 10};
  mutable std::optional<Child> child_;
  mutable std::array<Document, 2> objects_;
  mutable std::array<Document, 2> requests_;
};

// The object itself only if it is in a file, since the API server applies its policies before it calls a webhook.
std::deque<Submission> find_submissions(const Subject& subject);

}  // namespace usher::validators
