#pragma once

#include <map>
#include <optional>

#include "diagnostic/decision.h"
#include "inspect/json.h"
#include "inspect/stuck/inventory.h"

namespace usher::inspect::stuck {

// In the order in which they decide the state of a workload.
enum class State { kStuck, kWaiting, kStarting, kRunning, kSuspended, kFailed, kFinished, kBeingDeleted, kIdle };

// One reason for a state, with all the objects that show it.
struct Cause {
  State state = State::kStuck;
  std::string id;       // such as "image", or the id of a rule
  std::string summary;  // completes "it is stuck: "
  std::string witness;  // the first object that shows it
  std::string words;    // what that object says
  std::string advice;
  Seconds since = 0;
  std::int64_t objects = 1;
  std::string resource;  // that it waits for
  std::string cluster_queue;
  const Member* member = nullptr;
};

struct Diagnosis {
  std::vector<Cause> causes;  // never empty; the first decides
  std::int64_t pods = 0;
  std::int64_t running_pods = 0;
  Resources held;  // devices, by pods on nodes or as quota
  Resources awaited;

  const Cause& main() const { return causes.front(); }
  bool needs_action() const;
  // Such as "stuck: the image x cannot be pulled".
  std::string headline() const;
};

// What a diagnosis is made from.
struct Facts {
  const Inventory& inventory;
  const ClusterView& view;
  const Decision& decision;  // the rules' prediction
  Seconds now = 0;

  // The first finding of one of these families or rules, or null.
  const Finding* predicted(std::initializer_list<std::string_view> patterns) const;
};

// What happened comes first, and the rules' findings only explain it or fill in for it.
Diagnosis diagnose(const Member& top, const Facts& facts);

// Why a pod does not run. Nothing if it does.
std::optional<Cause> cause_in_pod(const Member& pod, const Facts& facts);
// Why Kueue has not admitted a Workload. Nothing if it has.
std::optional<Cause> cause_in_queue(const Member& workload, const Facts& facts);
// Who holds what the cause waits for, and how many wait ahead. It looks at the whole inventory.
std::vector<std::string> describe_turn(const Cause& cause, const Facts& facts);

Cause cause_from(const Finding& finding);
std::string_view name_of(State state);
// 90s, 12m, 5h, 3d
std::string age_text(Seconds age);
// "8 nvidia.com/gpu, 4 google.com/tpu"
std::string amounts_text(const Resources& resources);
Json json_of(const Diagnosis& diagnosis, Seconds now);

}  // namespace usher::inspect::stuck
