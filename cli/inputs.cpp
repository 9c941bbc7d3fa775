#include "cli/inputs.h"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "base/names.h"

namespace usher::cli {
namespace {

std::string namespace_flag_error(const std::string& name) {
  const std::string_view fault = dns_subdomain_error(name);
  return fault.empty() ? std::string() : fmt::format("{} {}", quote(name), fault);
}

std::string config_map_flag_error(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, '/');
  if (parts.size() == 2 && dns_subdomain_error(parts[0]).empty() && dns_subdomain_error(parts[1]).empty()) {
    return {};
  }
  return fmt::format("{} is not NAMESPACE/NAME", quote(text));
}

}  // namespace

void add_policy_flag(CLI::App& command, Inputs& inputs) {
  command.add_option("--policy", inputs.policy_file, "The policy file")->type_name("FILE");
}

void add_cluster_file_flags(CLI::App& command, Inputs& inputs) {
  CLI::Option* files = command
                           .add_option("--cluster", inputs.cluster.files,
                                       "A file of the cluster's queues, flavors, topologies and nodes; may be repeated")
                           ->type_name("FILE")
                           ->allow_extra_args(false);
  command.add_flag("--live", inputs.cluster.live, "Read them from the current cluster")->excludes(files);
}

void add_connection_flags(CLI::App& command, Inputs& inputs) {
  command
      .add_option("--kubeconfig", inputs.cluster.kubeconfig,
                  "How to reach the cluster; by default $KUBECONFIG, ~/.kube/config or the pod's service account")
      ->type_name("FILE");
  command.add_option("--context", inputs.cluster.context, "The kubeconfig's context, in place of its current one")
      ->type_name("NAME");
  command.add_option("--kueue-config-map", inputs.cluster.kueue_config_map, "Where Kueue's configuration is")
      ->type_name("NS/NAME")
      ->check(config_map_flag_error)
      ->capture_default_str();
  command.add_option("--yunikorn-namespace", inputs.cluster.yunikorn_namespace, "Where YuniKorn's ConfigMaps are")
      ->type_name("NS")
      ->check(namespace_flag_error)
      ->capture_default_str();
}

void add_parameter_flag(CLI::App& command, Inputs& inputs) {
  command
      .add_option("--policy-parameter", inputs.cluster.policy_parameters,
                  "A ConfigMap that an admission policy takes as its parameter; may be repeated")
      ->type_name("NS/NAME")
      ->allow_extra_args(false)
      ->check(config_map_flag_error);
}

void add_namespace_flag(CLI::App& command, Inputs& inputs) {
  command
      .add_option("-n,--namespace", inputs.namespace_name,
                  "The namespace; by default the kubeconfig's for a live cluster, else default")
      ->type_name("NS")
      ->check(namespace_flag_error);
}

void add_user_flags(CLI::App& command, Inputs& inputs) {
  CLI::Option* user = command.add_option("--as", inputs.user, "The user who submits, for access lists and placement")
                          ->type_name("USER");
  command.add_option("--as-group", inputs.groups, "A group of that user; may be repeated")
      ->type_name("GROUP")
      ->allow_extra_args(false)
      ->needs(user);
}

void add_format_flag(CLI::App& command, std::string& format) {
  command.add_option("--format", format, "How to print the answer")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
}

}  // namespace usher::cli
