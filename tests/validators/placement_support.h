#pragma once

#include <fmt/core.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "cluster/store.h"
#include "document/objects.h"
#include "policy/load.h"
#include "validators/queue/placement.h"
#include "validators/rule.h"

namespace usher::validators::placing {

inline std::string sample(std::string_view name) {
  return read_file(fmt::format("{}/tests/data/importers/{}", USHER_SOURCE_DIR, name));
}

inline std::string pod(std::string_view metadata, std::string_view spec = {}) {
  return fmt::format("{{apiVersion: v1, kind: Pod, metadata: {{{}}}, spec: {{{}}}}}", metadata, spec);
}

inline std::string job(std::string_view metadata, std::string_view pod_metadata, std::string_view pod_spec = {}) {
  return fmt::format(
      "{{apiVersion: batch/v1, kind: Job, metadata: {{{}}}, spec: {{template: {{metadata: {{{}}}, spec: {{{}}}}}}}}}",
      metadata, pod_metadata, pod_spec);
}

// A pod that names a queue of the policy's.
inline std::string asking(std::string_view queue) {
  return pod(queue.empty() ? "" : fmt::format("annotations: {{usher.internal/queue: '{}'}}", queue));
}

struct World {
  Policy policy;
  ClusterView cluster;
  std::string recorded;
  // Messages and hints of the last call.
  std::string said;

  explicit World(std::string_view policy_text = {}) : policy(policy::load(policy_text, "policy", rule_ids())) {}

  void set_namespaces(std::string_view yaml) {
    cluster::Store store;
    store.set_known(Namespace::kCollection, true);
    document::for_each_object(yaml, "namespaces",
                              [&](const Value& object) { store.put(Namespace::kCollection, object); });
    cluster.tables = store.view()->tables;
  }

  // `who` is "user group group", or empty for an unknown user. Returns "outcome path" for each placement, with a
  // question mark after an outcome that is only probable, and the default label in brackets.
  std::string place(std::string_view manifest, std::string_view who = {}, std::string_view namespace_name = "apps") {
    constexpr std::array kNames{"placed",     "undetermined", "malformed", "conflict", "unknown",   "ambiguous",
                                "not-a-leaf", "stopped",      "forbidden", "missing",  "redirected"};
    const auto words = split(who, ' ');
    const User user{std::string(words[0]), {words.begin() + 1, words.end()}};
    std::string result;
    said.clear();
    document::for_each_object(manifest, "manifest", [&](const Value& object) {
      const Kind& kind = *find_kind(object["apiVersion"].string(), object["kind"].string());
      const Workload workload = decode(object, kind, namespace_name, cluster);
      for (const Placement& one :
           validators::place(workload, who.empty() ? nullptr : &user, {policy, cluster}, recorded)) {
        result +=
            fmt::format("{}{}{}{}{}", result.empty() ? "" : ", ", kNames.at(static_cast<std::size_t>(one.outcome)),
                        one.only_probable ? "?" : "", one.path.empty() ? "" : " ", one.path);
        if (one.queue != nullptr && !one.queue->default_label.empty()) result += " [" + one.queue->default_label + "]";
        said += fmt::format("{}: {}\n{}\n", one.field.text(), one.message, one.hint.text);
      }
    });
    return result;
  }
};

struct Row {
  std::string manifest;
  std::string who;
  std::string result;
  std::string says;
  std::string namespace_name = "apps";
};

void check_rows(World& world, const std::vector<Row>& rows);

}  // namespace usher::validators::placing
