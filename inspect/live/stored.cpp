#include "inspect/live/stored.h"

#include "validators/decide.h"

namespace usher::inspect::live {

bool is_system_namespace(std::string_view name) {
  return name == "kube-system" || name == "openshift" || name.starts_with("openshift-");
}

Decision decide_stored(const Value& object, const Policy& policy, const ClusterView& view, bool wants_advice) {
  return validators::decide({.door = validators::Door::kStored, .object = &object, .wants_advice = wants_advice},
                            {policy, view});
}

}  // namespace usher::inspect::live
