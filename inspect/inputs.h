#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/user.h"
#include "cluster/gap.h"
#include "cluster/source.h"
#include "cluster/store.h"
#include "policy/policy.h"

namespace usher::inspect {

// What an object is judged against. The functions below throw std::runtime_error for what they cannot read.
struct Inputs {
  std::string policy_file;
  cluster::SourceOptions cluster;
  std::string namespace_name;  // empty unless --namespace is given
  std::string user;
  std::vector<std::string> groups;
};

Policy load_policy(const Inputs& inputs);
// --policy, or else a live cluster's installed policy, if it has one that the user may read.
std::optional<Policy> find_policy(const Inputs& inputs);
// The same, or the default policy.
Policy policy_in_force(const Inputs& inputs);
std::optional<User> user_of(const Inputs& inputs);
// Whoever names a kubeconfig or a context means that cluster, unless they give files.
bool reads_live(const Inputs& inputs);
// --namespace; else, with --live, that of the kubeconfig's context; else "default".
std::string namespace_of(const Inputs& inputs);

// What the files being checked add to a view, and ask of it.
struct Extras {
  std::vector<const Value*> objects;
  std::set<std::string> namespaces;
  // Also read the names of ConfigMaps and Secrets, which pods may refer to.
  bool with_names = false;
};

// The cluster of --cluster or --live, without the extra objects. Nothing without either flag.
std::optional<cluster::Store> load_store(const Inputs& inputs, const Extras& extras, std::vector<cluster::Gap>& unread);
// As if the object had been applied. If its content cannot be read, its collection becomes unknown.
void add_on_top(cluster::Store& store, const Value& object, std::string_view namespace_name);

struct LoadedView {
  cluster::ViewPointer view;
  std::vector<cluster::Gap> unread;
};

// From --cluster or --live, with the extra objects on top. Without either flag it knows nothing, whatever those are.
LoadedView load_view(const Inputs& inputs, const Extras& extras = {});

}  // namespace usher::inspect
