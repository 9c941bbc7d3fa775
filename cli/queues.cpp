#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "base/file.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "inspect/queues/listing.h"
#include "inspect/queues/resolution.h"
#include "policy/yarn.h"

namespace usher::cli {
namespace queues {
namespace {

using namespace inspect::queues;

constexpr const char* kNoQueues = "neither a policy nor Kueue, YuniKorn or Volcano has any queue here";

struct Options {
  Inputs inputs;
  std::string format = "text";
  std::string name;
  std::string file;
};

void add_source_flags(CLI::App& command, Options& options) {
  add_policy_flag(command, options.inputs);
  add_cluster_file_flags(command, options.inputs);
  add_connection_flags(command, options.inputs);
  add_format_flag(command, options.format);
}

Inputs with_a_source(Inputs inputs) {
  if (inputs.policy_file.empty() && inputs.cluster.files.empty()) inputs.cluster.live = true;
  return inputs;
}

void show(const Options& options) {
  const Inputs inputs = with_a_source(options.inputs);
  const Policy policy = load_policy(inputs);
  const cluster::ViewPointer view = load_view(inputs).view;
  const std::vector<Listing> listings = list_queues(policy, *view);
  if (listings.empty()) fmt::print(stderr, "usher: {}\n", kNoQueues);
  fmt::print("{}", options.format == "json" ? listing_json(listings) : listing_text(listings));
}

Exit resolve(const Options& options) {
  const Inputs inputs = with_a_source(options.inputs);
  const Policy policy = load_policy(inputs);
  const cluster::ViewPointer view = load_view(inputs).view;
  const std::optional<User> user = user_of(inputs);
  const auto resolutions = resolve_name(options.name, user ? &*user : nullptr, namespace_of(inputs), {policy, *view});
  if (resolutions.empty()) throw std::runtime_error(kNoQueues);
  fmt::print("{}", options.format == "json" ? resolution_json(resolutions) : resolution_text(resolutions));
  const auto is_refusal = [](const Resolution& one) { return one.result == Resolution::Result::kRefused; };
  return std::ranges::all_of(resolutions, is_refusal) ? Exit::kFindings : Exit::kClean;
}

void import_file(const Options& options) {
  const std::string xml = read_file(options.file == "-" ? "/dev/stdin" : options.file, std::size_t{16} << 20);
  const policy::ImportedPolicy imported = policy::import_yarn(xml, options.file);
  for (const std::string& difference : imported.differences) fmt::print(stderr, "differs from YARN: {}\n", difference);
  fmt::print("{}", imported.text);
}

}  // namespace
}  // namespace queues

void add_queues(CLI::App& app, Exit& exit) {
  const auto options = std::make_shared<queues::Options>();
  CLI::App* list = app.add_subcommand("queues", "Show the queues of a policy, Kueue, YuniKorn and Volcano");
  list->footer(
      "Without --policy or --cluster, it reads the current cluster.\n\n"
      "Example:\n  usher queues --policy policy.yaml --live");
  list->require_subcommand(0, 1);
  queues::add_source_flags(*list, *options);
  list->callback([list, options] {
    if (list->get_subcommands().empty()) queues::show(*options);
  });

  CLI::App* resolve = list->add_subcommand("resolve", "Show, step by step, where a queue's name leads");
  resolve->footer(
      "Exit status 1 if every source refuses the name.\n\n"
      "Example:\n  usher queues resolve vision --as alice --policy policy.yaml");
  resolve->add_option("name", options->name, "The queue that a workload names; leave it out for one that names none");
  queues::add_source_flags(*resolve, *options);
  add_namespace_flag(*resolve, options->inputs);
  add_user_flags(*resolve, options->inputs);
  resolve->callback([options, &exit] { exit = queues::resolve(*options); });

  CLI::App* import = list->add_subcommand("import", "Write a policy from the queues of Hadoop YARN");
  import->footer(
      "What a policy cannot say is named on standard error, and in comments.\n\n"
      "Example:\n  usher queues import capacity-scheduler.xml > policy.yaml");
  import->add_option("file", options->file, "A capacity-scheduler.xml, or - for standard input")
      ->type_name("FILE")
      ->required();
  import->callback([options] { queues::import_file(*options); });
}

}  // namespace usher::cli
