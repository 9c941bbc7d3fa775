#pragma once

#include <string>

#include "inspect/inputs.h"

namespace CLI {
class App;
}

// The flags that several commands share.
namespace usher::cli {

using inspect::Extras;
using inspect::Inputs;

void add_policy_flag(CLI::App& command, Inputs& inputs);         // --policy
void add_cluster_file_flags(CLI::App& command, Inputs& inputs);  // --cluster, --live
// --kubeconfig, --context, --kueue-config-map, --yunikorn-namespace
void add_connection_flags(CLI::App& command, Inputs& inputs);
void add_parameter_flag(CLI::App& command, Inputs& inputs);
void add_namespace_flag(CLI::App& command, Inputs& inputs);    // -n, --namespace
void add_user_flags(CLI::App& command, Inputs& inputs);        // --as, --as-group
void add_format_flag(CLI::App& command, std::string& format);  // --format, text or json

}  // namespace usher::cli
