#include "cli/inputs.h"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <stdexcept>

#include "base/file.h"
#include "base/names.h"
#include "cluster/files.h"
#include "cluster/queries.h"
#include "inspect/live/installed_policy.h"
#include "inspect/live/reading.h"
#include "policy/load.h"
#include "validators/rule.h"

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

cluster::Store read_live(const Inputs& inputs, const Extras& extras, std::vector<cluster::Gap>& gaps) {
  std::set<std::string> namespaces = extras.namespaces;
  namespaces.insert(namespace_of(inputs));
  cluster::Reader reader(inputs.cluster);
  cluster::Store store = reader.read_store(
      gaps,
      {.namespaces = {namespaces.begin(), namespaces.end()}, .prefers_all = true, .with_names = extras.with_names});
  inspect::live::print_gaps(gaps);
  return store;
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

Policy load_policy(const Inputs& inputs) {
  if (inputs.policy_file.empty()) return {};
  return policy::load(read_file(inputs.policy_file), inputs.policy_file, validators::rule_ids());
}

Policy policy_in_force(const Inputs& inputs) {
  if (!inputs.policy_file.empty() || !reads_live(inputs)) return load_policy(inputs);
  cluster::Reader reader(inputs.cluster);
  return inspect::live::choose_policy(inputs.policy_file, reader).policy;
}

std::optional<User> user_of(const Inputs& inputs) {
  if (inputs.user.empty()) return std::nullopt;
  return User{inputs.user, inputs.groups};
}

bool reads_live(const Inputs& inputs) {
  const cluster::SourceOptions& options = inputs.cluster;
  return options.live || (options.files.empty() && (!options.kubeconfig.empty() || !options.context.empty()));
}

std::string namespace_of(const Inputs& inputs) {
  if (!inputs.namespace_name.empty()) return inputs.namespace_name;
  return reads_live(inputs) ? cluster::connection_config(inputs.cluster).namespace_name : "default";
}

bool describes_cluster(const Value& object) { return cluster::collection_of(object) != nullptr; }

LoadedView load_view(const Inputs& inputs, const Extras& extras) {
  if (!reads_live(inputs) && inputs.cluster.files.empty()) return {std::make_shared<ClusterView>()};
  const std::string namespace_name = namespace_of(inputs);
  LoadedView loaded;
  cluster::Store store = reads_live(inputs) ? read_live(inputs, extras, loaded.unread)
                                            : cluster::read_files(inputs.cluster.files, namespace_name);
  for (const Value* object : extras.objects) {
    const Collection* collection = cluster::collection_of(*object);
    if (collection == nullptr) continue;
    try {
      store.apply(*collection, *object, namespace_name);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "usher: {}\n", printable(error.what()));
      store.set_known(*collection, false);
    }
  }
  loaded.view = store.view();
  return loaded;
}

}  // namespace usher::cli
