#include "inspect/inputs.h"

#include <fmt/core.h>

#include <cstdio>
#include <stdexcept>

#include "base/file.h"
#include "cluster/files.h"
#include "cluster/queries.h"
#include "inspect/live/installed_policy.h"
#include "inspect/live/reading.h"
#include "validators/load_policy.h"

namespace usher::inspect {

Policy load_policy(const Inputs& inputs) {
  if (inputs.policy_file.empty()) return {};
  return validators::load_policy(read_file(inputs.policy_file), inputs.policy_file);
}

std::optional<Policy> find_policy(const Inputs& inputs) {
  if (!inputs.policy_file.empty()) return load_policy(inputs);
  if (!reads_live(inputs)) return std::nullopt;
  cluster::Reader reader(inputs.cluster);
  live::ChosenPolicy chosen = live::choose_policy({}, reader, live::IfBroken::kThrow);
  return chosen.source.empty() ? std::nullopt : std::optional(std::move(chosen.policy));
}

Policy policy_in_force(const Inputs& inputs) { return find_policy(inputs).value_or(Policy()); }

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

std::optional<cluster::Store> load_store(const Inputs& inputs, const Extras& extras,
                                         std::vector<cluster::Gap>& unread) {
  if (!reads_live(inputs)) {
    if (inputs.cluster.files.empty()) return std::nullopt;
    return cluster::read_files(inputs.cluster.files, namespace_of(inputs));
  }
  std::set<std::string> namespaces = extras.namespaces;
  namespaces.insert(namespace_of(inputs));
  cluster::Reader reader(inputs.cluster);
  cluster::Store store = reader.read_store(
      unread,
      {.namespaces = {namespaces.begin(), namespaces.end()}, .prefers_all = true, .with_names = extras.with_names});
  live::print_gaps(unread);
  return store;
}

void add_on_top(cluster::Store& store, const Value& object, std::string_view namespace_name) {
  const Collection* collection = cluster::collection_of(object);
  if (collection == nullptr) return;
  try {
    store.apply(*collection, object, namespace_name);
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "usher: {}\n", printable(error.what()));
    store.set_known(*collection, false);
  }
}

LoadedView load_view(const Inputs& inputs, const Extras& extras) {
  LoadedView loaded;
  std::optional<cluster::Store> store = load_store(inputs, extras, loaded.unread);
  if (!store) return {std::make_shared<ClusterView>()};
  const std::string namespace_name = namespace_of(inputs);
  for (const Value* object : extras.objects) add_on_top(*store, *object, namespace_name);
  loaded.view = store->view();
  return loaded;
}

}  // namespace usher::inspect
