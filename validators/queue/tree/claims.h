#pragma once

#include <optional>
#include <string_view>

#include "model/policy.h"
#include "model/user.h"
#include "model/workload.h"
#include "validators/request.h"

// Which scheduler a pod set belongs to, and where it names its queue for that scheduler.
namespace usher::validators::trees {

// A field names a queue unless it is absent, null or empty.
bool names_queue(const model::Value& field);

// Empty for the default scheduler, which is what the API server fills in, and what other webhooks replace.
std::string_view scheduler_of(const model::Owner& owner, const model::PodSet& pods);

// The field that YuniKorn will read the queue from, or an absent node.
const model::Value& yunikorn_field(const model::Owner& owner, const model::PodSet& pods);

// `gets_key`: usher's patch will give the pods a key of YuniKorn's.
bool is_yunikorns(const model::Workload& workload, const model::PodSet& pods, const Context& context,
                  bool gets_key = false);

// Whether the pods may join an application that other pods have placed already.
bool shares_application(const model::Owner& owner, const model::PodSet& pods);

// Whether they surely do. YuniKorn places only an application's first pod, and holds only that against an ACL.
bool joins_application(const model::Workload& workload, const model::PodSet& pods);

// The user that the pod template records for YuniKorn.
std::optional<model::User> recorded_user(const model::PodSet& pods);

struct VolcanoClaim {
  const model::Value* field = &model::Value::absent();
  bool volcano_job = false;
  // False where it depends on how the kind's operator is set up.
  bool certain = true;
};

// Nothing if the pods are not Volcano's, or their queue is in another object.
std::optional<VolcanoClaim> volcano_claim(const model::Owner& owner, const model::PodSet& pods);

}  // namespace usher::validators::trees
