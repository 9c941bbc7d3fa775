#include "inspect/live/installed_policy.h"

#include <fmt/format.h>

#include "base/file.h"
#include "validators/load_policy.h"

namespace usher::inspect::live {
namespace {

// A user who may not list webhooks may still read the policy where the manual installs it.
struct Installation {
  std::string namespace_name = "usher";
  std::string name = "usher";
  std::optional<std::vector<Requirement>> namespace_selector;
};

Installation find_installation(cluster::Reader& reader) {
  const Kind configurations{.group = "admissionregistration.k8s.io", .resource = "validatingwebhookconfigurations"};
  Installation found;
  reader.list(
      reader.query_of(configurations, ""), [] {},
      [&](const Value& configuration) {
        for (const Value& webhook : configuration["webhooks"].items()) {
          const Value& service = webhook.at("clientConfig.service");
          if (webhook["name"].text() != "validate.usher.internal" || !service.is_object() || found.namespace_selector)
            continue;
          found = {std::string(service["namespace"].text()), std::string(service["name"].text()),
                   read_label_selector(webhook["namespaceSelector"])};
        }
      });
  return found;
}

}  // namespace

ChosenPolicy choose_policy(const std::string& policy_file, cluster::Reader& reader, IfBroken if_broken) {
  const Installation installed = find_installation(reader);
  ChosenPolicy chosen{{}, policy_file, installed.namespace_selector};
  if (!policy_file.empty()) {
    chosen.policy = validators::load_policy(read_file(policy_file), policy_file);
    return chosen;
  }
  const std::string source = fmt::format("ConfigMap {}/{}-policy", installed.namespace_name, installed.name);
  std::string obstacle = "no installed one was found";
  try {
    if (const auto map = reader.get({.resource = "configmaps"}, installed.namespace_name, installed.name + "-policy")) {
      chosen.policy = validators::load_policy(map->root()["data"]["policy.yaml"].text(), source);
      chosen.source = source;
      fmt::print(stderr, "usher: using the installed policy, {}\n", printable(source));
      return chosen;
    }
  } catch (const kube::ApiError& error) {
    if (error.status != kube::kForbidden) throw;
    obstacle = "you may not read the installed one";
  } catch (const kube::Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    // The webhook may be newer than this program.
    obstacle = fmt::format("the installed one does not load ({})", error.what());
    if (if_broken == IfBroken::kThrow) {
      throw std::runtime_error(
          fmt::format("the installed policy does not load ({}); --policy gives another", error.what()));
    }
  }
  fmt::print(stderr, "usher: judging without a policy, since {}; --policy gives one\n", printable(obstacle));
  return chosen;
}

}  // namespace usher::inspect::live
