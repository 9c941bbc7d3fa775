#pragma once

#include <optional>
#include <string_view>

#include "model/policy.h"
#include "model/user.h"
#include "model/workload.h"

// Which scheduler a pod set belongs to, and where it names its queue for that scheduler.
namespace usher::validators::trees {

// A field names a queue unless it is absent, null or empty.
bool names_queue(const model::Value& field);

// The object that a pod set is part of, the workload or one that it wraps, with what it says for all its pods.
struct Host {
  const model::Value* object = nullptr;
  std::string_view group;
  std::string_view kind;
  std::string_view scheduler;
  bool has_yunikorn_key = false;
  const model::Value* yunikorn_queue = &model::Value::absent();
  const model::Value* volcano_queue = &model::Value::absent();
};

// Reads each host once, as long as the pod sets come in order.
class Hosts {
 public:
  explicit Hosts(const model::Workload& workload) : workload_(workload) {}
  Host of(const model::PodSet& pods) const;

 private:
  const model::Workload& workload_;
  mutable Host last_;
};

// The field that YuniKorn will read the queue from, or an absent node.
const model::Value& yunikorn_field(const Host& host, const model::PodSet& pods);
// `gets_key`: usher's patch will give the pods a key of YuniKorn's.
bool is_yunikorns(const model::Workload& workload, const Host& host, const model::PodSet& pods,
                  const model::Policy& policy, bool gets_key = false);
// Whether the pods may join an application that other pods have placed already.
bool shares_application(const Host& host, const model::PodSet& pods);
// The user that the pod template records for YuniKorn.
std::optional<model::User> recorded_user(const model::PodSet& pods);
// Whether YuniKorn's webhook records the submitter on this kind. On others it sees the operator that makes the pods.
bool records_submitter(const model::Workload& workload);

struct VolcanoClaim {
  const model::Value* field = &model::Value::absent();
  bool volcano_job = false;
  // False where it depends on how the kind's operator is set up.
  bool certain = true;
};

// Nothing if the pods are not Volcano's, or their queue is in another object.
std::optional<VolcanoClaim> volcano_claim(const Host& host, const model::PodSet& pods);

}  // namespace usher::validators::trees
