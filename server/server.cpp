#include "server/server.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <optional>
#include <stdexcept>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/text.h"
#include "base/version.h"
#include "cluster/heap.h"
#include "server/reload.h"
#include "server/worker.h"

namespace usher::server {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// Without a free descriptor, accept() fails at once for as long as a client waits.
constexpr std::chrono::milliseconds kPauseAfterFailedAccept{100};

tcp::acceptor bind_to(asio::io_context& io, std::string_view host, unsigned short port) {
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!host.empty()) {
    const auto found = tcp::resolver(io).resolve(host, "", tcp::resolver::passive);
    const auto ipv4 =
        std::find_if(found.begin(), found.end(), [](auto& at) { return at.endpoint().address().is_v4(); });
    return {io, {(ipv4 == found.end() ? found.begin() : ipv4)->endpoint().address(), port}};
  }
  tcp::acceptor acceptor(io);
  error_code no_ipv6;
  if (acceptor.open(tcp::v6(), no_ipv6)) return {io, {tcp::v4(), port}};
  acceptor.set_option(asio::ip::v6_only(false));
  acceptor.set_option(tcp::acceptor::reuse_address(true));
  acceptor.bind({tcp::v6(), port});
  acceptor.listen();
  return acceptor;
}

tcp::acceptor listen_on(asio::io_context& io, std::string_view address) {
  const std::size_t colon = address.rfind(':');
  const auto port = colon == std::string_view::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}: write HOST:PORT or :PORT, with a port up to 65535", quote(address)));
  }
  try {
    return bind_to(io, address.substr(0, colon), static_cast<unsigned short>(*port));
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", quote(address), error.code().message()));
  }
}

// A port, whose connections go to its workers in turn.
class Listener {
 public:
  Listener(asio::io_context& io, State& state, std::string_view address, Port port, unsigned threads)
      : state_(state), acceptor_(listen_on(io, address)), pause_(io) {
    for (unsigned count = 0; count < threads; ++count) workers_.emplace_back(state, port);
    accept();
  }

  void describe(LogLine& line, std::string_view address_key, std::string_view port_key) const {
    const tcp::endpoint endpoint = acceptor_.local_endpoint();
    line.text(address_key, endpoint.address().to_string()).number(port_key, endpoint.port());
  }

  // Clients that the kernel has let in already are served, since closing the port would reset them.
  void close() {
    error_code error;
    acceptor_.non_blocking(true);
    for (std::size_t count = 0; count < state_.limits.connections && !error; ++count) {
      tcp::socket socket = acceptor_.accept(error);
      if (!error) hand_over(socket);
    }
    acceptor_.close();
  }

  void drain() {
    for (Worker& worker : workers_) worker.drain();
    for (Worker& worker : workers_) worker.join();
  }

 private:
  void accept() {
    if (!acceptor_.is_open()) return;
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (error == asio::error::operation_aborted) return;
      if (!error) {
        hand_over(socket);
        return accept();
      }
      state_.report(ErrorReason::kAccept, error.message());
      pause_.expires_after(kPauseAfterFailedAccept);
      pause_.async_wait([this](error_code) { accept(); });
    });
  }

  void hand_over(tcp::socket& socket) {
    error_code gone_already;
    if (socket.set_option(tcp::no_delay(true), gone_already)) return;
    workers_[next_++ % workers_.size()].adopt(socket.release());
  }

  State& state_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::deque<Worker> workers_;
  std::size_t next_ = 0;
};

class Server {
 public:
  explicit Server(const Options& options)
      : options_(options), state_(options.limits, STDERR_FILENO), reloader_(load_and_watch(options, state_)) {
    state_.logs_messages = options.log_messages;
    state_.metrics.count_by_namespace(options.metric_namespaces);
    cluster::SourceOptions source = options.cluster;
    source.log = [this](std::string_view resource, std::string_view event) {
      state_.log.write(LogLine(LogLine::Level::kInfo, "watch").text("resource", resource).text("detail", event));
    };
    state_.source = cluster::open_source(source);
    webhooks_.emplace(io_, state_, options.listen, Port::kWebhook, options.threads);
    if (!options.admin_listen.empty()) admin_.emplace(io_, state_, options.admin_listen, Port::kAdmin, 1);
    cluster::return_free_memory();
  }

  void run() {
    log_start();
    await_signal();
    io_.run();
    webhooks_->drain();
    admin_.reset();
    // Before the workers go, since a late answer to a question is posted to one of them.
    state_.source.reset();
    state_.log.write(LogLine(LogLine::Level::kInfo, "stopped"));
  }

 private:
  void log_start() {
    LogLine line(LogLine::Level::kInfo, "listening");
    webhooks_->describe(line, "address", "port");
    if (admin_) admin_->describe(line, "adminAddress", "adminPort");
    state_.log.write(line.text("version", version()).number("threads", options_.threads));
  }

  // Calls go on arriving until each API server has heard that this pod is going. Ctrl-C or a second signal skips that.
  void await_signal() {
    signals_.async_wait([this](error_code error, int signal) {
      if (error) return;
      const bool repeated = state_.terminating.exchange(true);
      if (!repeated) state_.log.write(LogLine(LogLine::Level::kInfo, "stopping"));
      const Seconds delay = repeated || signal == SIGINT ? Seconds(0) : options_.shutdown_delay;
      grace_.expires_after(std::chrono::duration_cast<Clock::duration>(delay));
      grace_.async_wait([this](error_code shortened) {
        if (!shortened) stop_accepting();
      });
      await_signal();
    });
  }

  void stop_accepting() {
    webhooks_->close();
    io_.stop();
  }

  const Options& options_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGTERM, SIGINT};
  asio::steady_timer grace_{io_};
  State state_;
  std::jthread reloader_;
  std::optional<Listener> webhooks_;
  std::optional<Listener> admin_;
};

void prepare_process() {
  std::signal(SIGPIPE, SIG_IGN);
  tune_allocator();
  // The usual soft limit, 1024, is below the number of connections.
  rlimit descriptors{};
  if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0) return;
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
}

}  // namespace

void serve(const Options& options) {
  prepare_process();
  Server(options).run();
}

}  // namespace usher::server
