#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>

#include "base/json.h"
#include "server/admission.h"
#include "server/channel.h"
#include "server/http.h"
#include "server/state.h"
#include "server/worker.h"

namespace usher::server {

using Executor = boost::asio::io_context::executor_type;
using Socket = boost::asio::posix::basic_stream_descriptor<Executor>;
using Timer = boost::asio::steady_timer::rebind_executor<Executor>::other;
template <class T>
using Task = boost::asio::awaitable<T, Executor>;

// What the connections of one thread use in turn, each only between two suspensions.
struct ThreadResources {
  State& state;
  Port port;
  JsonReader reader{kUsualReviewLimits};
  std::array<char, 16 << 10> buffer{};
  // One more thread, for the reviews that would hold up the others. The first of them starts it.
  std::optional<boost::asio::thread_pool> slow_lane;
};

// One client's requests, from its first byte to its last.
class Connection {
 public:
  // One that is past the limit of connections is told so, and closed.
  Connection(ThreadResources& resources, Socket socket, const TlsContext* tls, bool past_limit);

  Task<void> serve();

  bool established() const { return channel_.established(); }
  bool overdue(Clock::time_point now) const;
  // Since when no request has been under way, or the end of time.
  Clock::time_point idle_since() const;
  void interrupt();

 private:
  enum class Phase { kIdle, kReceiving, kAnswering };
  using Need = Channel::Need;

  void enter(Phase phase);
  // Serves one request. Returns whether another may follow.
  Task<bool> exchange();
  // Returns whether there is something to answer.
  Task<bool> receive(RequestParser& parser);
  void feed(RequestParser& parser, std::string_view bytes);
  bool time_out(RequestParser& parser) const;
  Task<HttpResponse> respond(HttpRequest& request);
  Task<std::optional<HttpResponse>> attempt_in_slow_lane(Admission& admission);
  Task<cluster::ViewPointer> confirm(const Admission& admission);
  Task<bool> send(std::string_view bytes);
  // Gives the other connections their turn, even if nothing is needed. Returns false if interrupted.
  Task<bool> wait(Need need);

  ThreadResources& resources_;
  State& state_;
  Socket socket_;
  Channel channel_;
  std::string unread_;
  Phase phase_ = Phase::kIdle;
  Clock::time_point since_ = Clock::now();
  int reads_this_turn_ = 0;
  bool interrupted_ = false;
  bool past_limit_;
};

}  // namespace usher::server
