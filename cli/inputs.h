#pragma once

#include <optional>
#include <string>
#include <vector>

#include <set>

#include "base/user.h"
#include "cluster/gap.h"
#include "cluster/source.h"
#include "policy/policy.h"

namespace CLI {
class App;
}

namespace usher::cli {

// The flags that say what an object is judged against.
struct Inputs {
  std::string policy_file;
  cluster::SourceOptions cluster;
  std::string namespace_name;  // empty unless --namespace is given
  std::string user;
  std::vector<std::string> groups;
};

void add_policy_flag(CLI::App& command, Inputs& inputs);         // --policy
void add_cluster_file_flags(CLI::App& command, Inputs& inputs);  // --cluster, --live
// --kubeconfig, --context, --kueue-config-map, --yunikorn-namespace
void add_connection_flags(CLI::App& command, Inputs& inputs);
void add_namespace_flag(CLI::App& command, Inputs& inputs);    // -n, --namespace
void add_user_flags(CLI::App& command, Inputs& inputs);        // --as, --as-group
void add_format_flag(CLI::App& command, std::string& format);  // --format, text or json

Policy load_policy(const Inputs& inputs);
// The same, but a live cluster's installed policy stands in for a missing --policy.
Policy policy_in_force(const Inputs& inputs);
std::optional<User> user_of(const Inputs& inputs);
// Whoever names a kubeconfig or a context means that cluster, unless they give files.
bool reads_live(const Inputs& inputs);
// --namespace; else, with --live, that of the kubeconfig's context; else "default".
std::string namespace_of(const Inputs& inputs);

// Whether a view is built from objects of this kind.
bool describes_cluster(const Value& object);
// What the files being checked add to a view, and ask of it.
struct Extras {
  std::vector<const Value*> objects;
  std::set<std::string> namespaces;
  // Their pods may name ConfigMaps and Secrets.
  bool with_names = false;
};

struct LoadedView {
  cluster::ViewPointer view;
  std::vector<cluster::Gap> unread;
};

// From --cluster or --live, with the extra objects on top. Without either flag it knows nothing, whatever those are.
LoadedView load_view(const Inputs& inputs, const Extras& extras = {});

}  // namespace usher::cli
