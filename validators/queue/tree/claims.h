#pragma once

#include <optional>
#include <string_view>

#include "base/user.h"
#include "policy/policy.h"
#include "validators/request.h"
#include "workload/workload.h"

// Which scheduler a pod set belongs to, and where it names its queue for that scheduler.
namespace usher::validators::trees {

// A field names a queue unless it is absent, null or empty.
bool names_queue(const Value& field);

// Empty for the default scheduler, which is what the API server fills in, and what other webhooks replace.
std::string_view scheduler_of(const Owner& owner, const PodSet& pods);

// The field that YuniKorn will read the queue from, or an absent node.
const Value& yunikorn_field(const Owner& owner, const PodSet& pods);

// `gets_key`: usher's patch will give the pods a key of YuniKorn's.
bool is_yunikorns(const Workload& workload, const PodSet& pods, const Context& context, bool gets_key = false);

// Whether the pods may join an application that other pods have placed already.
bool shares_application(const Owner& owner, const PodSet& pods);

// Whether they surely do. YuniKorn places only an application's first pod, and holds only that against an ACL.
bool joins_application(const Workload& workload, const PodSet& pods);

// The user that the pod template records for YuniKorn.
std::optional<User> recorded_user(const PodSet& pods);

struct VolcanoClaim {
  const Value* field = &Value::absent();
  bool volcano_job = false;
  // False where it depends on how the kind's operator is set up.
  bool certain = true;
};

// Nothing if the pods are not Volcano's, or their queue is in another object.
std::optional<VolcanoClaim> volcano_claim(const Owner& owner, const PodSet& pods);

}  // namespace usher::validators::trees
