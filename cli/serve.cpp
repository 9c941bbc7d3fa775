#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "server/server.h"
#include "server/threads.h"

namespace usher::cli {
namespace {

struct ServeFlags {
  server::Options options;
  Inputs inputs;
};

void add_seconds_flag(CLI::App& command, const std::string& name, server::Seconds& value, double least,
                      const std::string& help) {
  command.add_option_function<double>(
             name, [&value](double seconds) { value = server::Seconds(seconds); }, help)
      ->type_name("SECONDS")
      ->check(CLI::Range(least, 86400.0).description(""))
      ->default_str(fmt::format("{:g}", value.count()));
}

void add_size_flag(CLI::App& command, const std::string& name, std::size_t& value, const std::string& help) {
  command.add_option(name, value, help)
      ->type_name("SIZE")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::size_t{1} << 10, std::size_t{1} << 34).description(""))
      ->default_str(fmt::format("{}Mi", value >> 20));
}

void add_listen_flags(CLI::App& command, server::Options& options) {
  command.add_option("--listen", options.listen, "Where to answer /validate and /mutate, over HTTPS")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  command
      .add_option("--admin-listen", options.admin_listen, "Where to answer /healthz, /readyz and /metrics, over HTTP")
      ->type_name("HOST:PORT");
  command.add_option("--tls-cert", options.certificate_file, "The certificate chain, in PEM")
      ->type_name("FILE")
      ->required();
  command.add_option("--tls-key", options.key_file, "Its private key, in PEM")->type_name("FILE")->required();
  command.add_option("--client-ca", options.client_ca_file, "Answer only clients with a certificate from this CA")
      ->type_name("FILE");
}

void add_process_flags(CLI::App& command, server::Options& options) {
  command.add_option("--threads", options.threads, "Threads that answer reviews (default: the CPU limit, 4 at most)")
      ->type_name("N")
      ->check(CLI::Range(1, 256).description(""));
  add_seconds_flag(command, "--shutdown-delay", options.shutdown_delay, 0, "How long to serve on after SIGTERM");

  command
      .add_option("--metric-namespaces", options.metric_namespaces,
                  "Count findings by namespace, for this many at most")
      ->type_name("N")
      ->check(CLI::Range(0, 10'000).description(""))
      ->capture_default_str();
  command.add_flag("--log-messages", options.log_messages, "Log each finding's message, which quotes the object");
  server::Limits& limits = options.limits;
  add_size_flag(command, "--max-body-size", limits.body_size, "The largest review");
  add_size_flag(command, "--max-request-memory", limits.request_memory, "Memory for all reviews in flight");
  command.add_option("--max-connections", limits.connections, "Connections open at once")
      ->type_name("N")
      ->check(CLI::Range(1, 1 << 20).description(""))
      ->capture_default_str();
  add_seconds_flag(command, "--request-timeout", limits.request_timeout, 0.1,
                   "How long a handshake, a request or an answer may take to travel");
  add_seconds_flag(command, "--idle-timeout", limits.idle_timeout, 0.1, "How long an unused connection stays open");
}

void run_serve(const ServeFlags& flags) {
  server::Options options = flags.options;
  if (options.limits.request_memory / 3 < options.limits.body_size) {
    throw std::runtime_error("--max-request-memory must be at least three times --max-body-size");
  }
  if (options.threads == 0) options.threads = server::default_threads(std::thread::hardware_concurrency());
  options.policy_file = flags.inputs.policy_file;
  options.cluster = flags.inputs.cluster;
  options.cluster.live = options.cluster.live || !options.cluster.kubeconfig.empty();
  server::serve(options);
}

}  // namespace

void add_serve(CLI::App& app, Exit& /*exit*/) {
  const auto flags = std::make_shared<ServeFlags>();
  flags->options.threads = 0;
  CLI::App& command = *app.add_subcommand("serve", "Run the admission webhook");
  add_listen_flags(command, flags->options);
  add_policy_flag(command, flags->inputs);
  add_cluster_file_flags(command, flags->inputs);
  add_connection_flags(command, flags->inputs);
  add_parameter_flag(command, flags->inputs);
  add_process_flags(command, flags->options);
  command.footer(
      "The certificate and the policy are read again when they change.\n\nExample:\n"
      "  usher serve --listen :8443 --admin-listen :8080 --tls-cert tls.crt --tls-key tls.key --policy policy.yaml");
  command.callback([flags] { run_serve(*flags); });
}

}  // namespace usher::cli
