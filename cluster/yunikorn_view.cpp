#include "cluster/yunikorn_view.h"

#include <fmt/core.h>

#include <map>
#include <stdexcept>

#include "policy/schedulers.h"
#include "view/yunikorn_config.h"

namespace usher::cluster {
namespace {

constexpr std::string_view kPolicyGroupKey = "service.policyGroup";
constexpr std::string_view kProcessNamespacesKey = "admissionController.filtering.processNamespaces";
constexpr std::string_view kBypassNamespacesKey = "admissionController.filtering.bypassNamespaces";

}  // namespace

bool yunikorn_reads(std::string_view key) {
  return key == kPolicyGroupKey || key == kProcessNamespacesKey || key == kBypassNamespacesKey ||
         key.ends_with(".yaml");
}

std::string add_yunikorn(ClusterView& view) {
  view.yunikorn = nullptr;
  view.yunikorn_namespaces = nullptr;
  const auto defaults = view.get<YuniKornDefaults>();
  const auto configs = view.get<YuniKornConfigs>();
  // Either may override the other's queues, so one alone proves nothing.
  if (!defaults || !configs || defaults.size() + configs.size() == 0) return {};

  std::map<std::string_view, std::string_view> settings{{kPolicyGroupKey, "queues"},
                                                        {kBypassNamespacesKey, "^kube-system$"}};
  for (const auto* config_map : std::initializer_list<const YuniKornDefaults*>{defaults.find(), configs.find()}) {
    if (config_map == nullptr) continue;
    for (const auto& [key, text] : config_map->data) settings[key] = text;
  }
  view.yunikorn_namespaces =
      policy::read_yunikorn_namespaces(settings[kProcessNamespacesKey], settings[kBypassNamespacesKey]);
  const std::string file = fmt::format("{}.yaml", settings[kPolicyGroupKey]);
  try {
    view.yunikorn = policy::read_yunikorn(settings[file], fmt::format("YuniKorn's {}", file));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

}  // namespace usher::cluster
