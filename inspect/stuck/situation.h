#pragma once

#include <string>
#include <vector>

#include "diagnostic/decision.h"
#include "inspect/json.h"
#include "inspect/stuck/inventory.h"

// What has become of a workload. What has happened comes first, and the rules only explain it or stand in for it.
namespace usher::inspect::stuck {

// In the order in which they decide the state of a workload.
enum class State { kStuck, kWaiting, kStarting, kRunning, kSuspended, kFailed, kFinished, kBeingDeleted, kIdle };

// A finding with its place in the cluster. It is a rule's, or one that the cluster shows by itself, with an id such as
// "image". Its message follows the name of the state: "stuck: the image ...", "waiting for new nodes".
struct Observation {
  State state = State::kStuck;
  Finding finding;
  std::string evidence;            // the words of the program that shows it
  const Member* member = nullptr;  // the first object that shows it
  std::int64_t objects = 1;
  Seconds since = 0;
  std::string resource;  // that it waits for

  Observation saying(std::string words) && {
    evidence = std::move(words);
    return std::move(*this);
  }
  Seconds age(Seconds now) const { return since == 0 || since > now ? 0 : now - since; }
  // The state and the message.
  std::string text() const;
};

struct Situation {
  std::vector<Observation> observations;  // never empty; the first decides
  std::int64_t pods = 0;
  std::int64_t running_pods = 0;
  Resources held;  // devices, by pods on nodes or as quota
  Resources awaited;

  const Observation& main() const { return observations.front(); }
  bool needs_action() const;
  // Such as "stuck: the image x cannot be pulled".
  std::string headline() const;
};

// What a situation is made from.
struct Facts {
  const Inventory& inventory;
  const ClusterView& view;
  const Decision& prediction;  // see live::as_prediction()
  Seconds now = 0;

  // The first finding by which the rules expect the workload to stop at this stage, among those that `counts`. Or null.
  const Finding* predicted(Stage stage, const std::function<bool(const Finding&)>& counts = {}) const;
};

Situation situation_of(const Member& top, const Facts& facts);

std::string_view name_of(State state);
// 90s, 12m, 5h, 3d
std::string age_text(Seconds age);
// "8 nvidia.com/gpu, 4 google.com/tpu"
std::string amounts_text(const Resources& resources);
Json json_of(const Situation& situation, Seconds now);

}  // namespace usher::inspect::stuck
