#include "server/worker.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "cluster/heap.h"
#include "server/connection.h"

namespace usher::server {
namespace {

namespace asio = boost::asio;

// One timer looks over all of a thread's connections, so that a read sets none.
constexpr std::chrono::milliseconds kSweepInterval{250};
// After this long without a request, a connection may be closed to make room or to shut down.
constexpr std::chrono::seconds kDispensableAfter{1};
// Connections past the limit that are still told why. Further ones are just closed.
constexpr std::size_t kRefusalsAtOnce = 64;
constexpr std::size_t kAdminConnections = 64;

}  // namespace

class Worker::Loop {
 public:
  Loop(State& state, Port port)
      : resources_{state, port},
        open_(port == Port::kWebhook ? state.webhook_connections : state.admin_connections),
        most_open_(port == Port::kWebhook ? state.limits.connections : kAdminConnections) {
    sweep();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback on_stop(stop, [this] { io_.stop(); });
      io_.run();
    });
  }

  // The slow lane works on the connections' memory, so it has to end before they do.
  ~Loop() {
    thread_ = {};
    resources_.slow_lane.reset();
  }

  void adopt(int socket) {
    const std::size_t open = ++open_;
    asio::post(io_, [this, socket, open] { start(socket, open); });
  }

  void drain() {
    asio::post(io_, [this] { draining_ = true; });
  }

  void join() { thread_.join(); }

 private:
  void start(int descriptor, std::size_t open) {
    try {
      Socket socket(io_.get_executor());
      boost::system::error_code error;
      if (socket.assign(descriptor, error)) ::close(descriptor);
      socket.non_blocking(true);
      const bool past_limit = open > most_open_ && !close_longest_idle();
      if (past_limit && open > most_open_ + kRefusalsAtOnce) {
        return abandon(ErrorReason::kConnectionLimit, "too many connections");
      }
      const auto tls = resources_.port == Port::kWebhook ? resources_.state.tls.get() : nullptr;
      const auto connection =
          connections_.emplace(connections_.end(), resources_, std::move(socket), tls.get(), past_limit);
      asio::co_spawn(io_.get_executor(), connection->serve(),
                     [this, connection](const std::exception_ptr& failure) { finish(connection, failure); });
    } catch (const std::exception& error) {
      abandon(ErrorReason::kAccept, error.what());
    }
  }

  void finish(std::list<Connection>::iterator connection, const std::exception_ptr& failure) {
    connections_.erase(connection);
    try {
      if (failure) std::rethrow_exception(failure);
      --open_;
    } catch (const std::exception& error) {
      abandon(ErrorReason::kInternal, error.what());
    }
  }

  void abandon(ErrorReason fault, std::string_view detail) {
    --open_;
    resources_.state.report(fault, detail);
  }

  // So that idle clients cannot lock the API server out.
  bool close_longest_idle() {
    const auto oldest = std::ranges::min_element(connections_, {}, &Connection::idle_since);
    if (oldest == connections_.end() || oldest->idle_since() > Clock::now() - kDispensableAfter) return false;
    oldest->interrupt();
    return true;
  }

  void sweep() {
    if (draining_ && connections_.empty()) return;
    const Clock::time_point now = Clock::now();
    for (Connection& connection : connections_) {
      if (connection.overdue(now) || (draining_ && connection.idle_since() < now - kDispensableAfter)) {
        connection.interrupt();
      }
    }
    // A handshake takes three times the memory of the connection that it leaves.
    const auto established = std::ranges::count_if(connections_, &Connection::established);
    if (std::exchange(established_, established) != established) cluster::return_free_memory();
    sweeper_.expires_after(kSweepInterval);
    sweeper_.async_wait([this](boost::system::error_code) { sweep(); });
  }

  asio::io_context io_{1};
  Timer sweeper_{io_.get_executor()};
  ThreadResources resources_;
  std::atomic<std::size_t>& open_;
  std::size_t most_open_;
  std::list<Connection> connections_;
  std::ptrdiff_t established_ = 0;
  bool draining_ = false;
  std::jthread thread_;
};

Worker::Worker(State& state, Port port) : loop_(std::make_unique<Loop>(state, port)) {}

Worker::~Worker() = default;

void Worker::adopt(int socket) { loop_->adopt(socket); }

void Worker::drain() { loop_->drain(); }

void Worker::join() { loop_->join(); }

}  // namespace usher::server
