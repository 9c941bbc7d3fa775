#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/files/write.h"
#include "inspect/live/reading.h"
#include "inspect/snapshot.h"

namespace usher::cli {
namespace {

struct SnapshotOptions {
  Inputs inputs;
  std::string output;
};

void run_snapshot(const SnapshotOptions& options) {
  cluster::Reader reader(options.inputs.cluster);
  std::vector<cluster::Gap> gaps;
  const std::string text = inspect::take_snapshot(reader, namespace_of(options.inputs), gaps);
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
  options->inputs.cluster.live = true;
  add_namespace_flag(*command, options->inputs);
  add_connection_flags(*command, options->inputs);
  command->callback([options] { run_snapshot(*options); });
}

}  // namespace usher::cli
