#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/files/write.h"
#include "inspect/live/reading.h"
#include "inspect/pools.h"
#include "inspect/snapshot.h"

namespace usher::cli {
namespace {

struct SnapshotOptions {
  Inputs inputs;
  std::string output;
  bool pools = false;
};

std::string read_pools(cluster::Reader& reader, const Inputs& inputs, std::vector<cluster::Gap>& gaps) {
  cluster::Store store = reader.read_store(gaps, {});
  return inspect::pools_for_policy(store, inspect::policy_in_force(inputs));
}

void run_snapshot(const SnapshotOptions& options) {
  cluster::Reader reader(options.inputs.cluster);
  std::vector<cluster::Gap> gaps;
  const std::string text = options.pools ? read_pools(reader, options.inputs, gaps)
                                         : inspect::take_snapshot(reader, namespace_of(options.inputs), gaps);
  inspect::live::print_gaps(gaps);
  if (options.output.empty() || options.output == "-") {
    fmt::print("{}", text);
  } else {
    inspect::files::write(options.output, text);
  }
}

}  // namespace

void add_snapshot(CLI::App& app, Exit& /*exit*/) {
  const auto options = std::make_shared<SnapshotOptions>();
  CLI::App* command = app.add_subcommand("snapshot", "Write what the rules read of the cluster, for --cluster");
  command->footer("Example:\n  usher snapshot -o cluster.yaml\n  usher check --cluster cluster.yaml train.yaml");
  command->add_option("-o,--output", options->output, "In place of standard output; left as it was after any failure")
      ->type_name("FILE");
  command->add_flag("--pools", options->pools, "Write the nodes' pools in its place, as a policy's nodes.pools");
  options->inputs.cluster.live = true;
  add_namespace_flag(*command, options->inputs);
  add_connection_flags(*command, options->inputs);
  command->callback([options] { run_snapshot(*options); });
}

}  // namespace usher::cli
