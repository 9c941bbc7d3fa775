#include "server/toleration_plugin.h"

#include <algorithm>

#include "view/node_pools.h"

namespace usher::server {
namespace {

std::string_view first_device_of(const Value& spec) {
  for (const Value& container : spec["containers"].items()) {
    for (const Value& request : container["resources"]["requests"].members()) {
      if (is_device(request.key()) && request.key().find("kubernetes.io/") == std::string_view::npos)
        return request.key();
    }
  }
  return {};
}

}  // namespace

std::optional<bool> plugin_shown_by(const Value& pod) {
  if (pod["kind"].text() != "Pod") return std::nullopt;
  const std::string_view device = first_device_of(pod["spec"]);
  if (device.empty()) return std::nullopt;
  // The plugin appends its toleration after those that DefaultTolerationSeconds adds, which follow the author's.
  bool is_past_the_authors = false;
  for (const Value& toleration : pod["spec"]["tolerations"].items()) {
    const std::string_view key = toleration["key"].text();
    if (key == device && toleration["operator"].text() == "Exists" && toleration["effect"].text() == "NoSchedule")
      return is_past_the_authors ? std::optional(true) : std::nullopt;
    is_past_the_authors =
        is_past_the_authors || (key == "node.kubernetes.io/unreachable" && toleration["tolerationSeconds"].is_set());
  }
  return false;
}

}  // namespace usher::server
