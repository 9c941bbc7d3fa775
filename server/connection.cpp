#include "server/connection.h"

#include <fmt/core.h>
#include <unistd.h>

#include <exception>
#include <memory>
#include <optional>
#include <tuple>
#include <variant>

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "server/routes.h"

// No co_await stands in a condition: GCC 12.2 miscompiles that.
namespace usher::server {
namespace {

namespace asio = boost::asio;

constexpr asio::use_awaitable_t<Executor> kAwait;
constexpr int kReadsPerTurn = 16;
// Low enough to give way to the usual reviews, and high enough not to starve on a busy node.
constexpr int kNicenessOfSlowLane = 5;

}  // namespace

Connection::Connection(ThreadResources& resources, Socket socket, const TlsContext* tls, bool past_limit)
    : resources_(resources),
      state_(resources.state),
      socket_(std::move(socket)),
      channel_(socket_.native_handle(), tls),
      past_limit_(past_limit) {}

Task<void> Connection::serve() {
  for (bool open = true; open;) {
    enter(Phase::kIdle);
    open = co_await exchange();
  }
  if (!channel_.tls_failure().empty()) state_.report(ErrorReason::kTls, channel_.tls_failure());
  channel_.finish_writing();
  // Closing with bytes unread would reset the connection, and a client that is still sending would lose the answer.
  for (bool sending = phase_ == Phase::kAnswering; sending;) {
    const bool readable = co_await wait(Need::kReadable);
    sending = readable && channel_.read(resources_.buffer).need != Need::kClosed;
  }
}

bool Connection::overdue(Clock::time_point now) const {
  const bool resting = phase_ == Phase::kIdle && established() && !past_limit_;
  return now - since_ > (resting ? state_.limits.idle_timeout : state_.limits.request_timeout);
}

Clock::time_point Connection::idle_since() const {
  return phase_ == Phase::kIdle && !interrupted_ ? since_ : Clock::time_point::max();
}

void Connection::interrupt() {
  interrupted_ = true;
  socket_.cancel();
}

void Connection::enter(Phase phase) {
  phase_ = phase;
  since_ = Clock::now();
  interrupted_ = false;
}

Task<bool> Connection::exchange() {
  RequestParser parser(resources_.port == Port::kWebhook ? state_.limits.body_size : Limits::kHeaderSize,
                       state_.memory);
  const bool received = co_await receive(parser);
  if (!received) co_return false;

  std::optional<HttpResponse> response = std::move(parser.rejection());
  if (past_limit_) response = try_again(ErrorReason::kConnectionLimit, "too many connections; try again");
  const bool reusable = !response && parser.request().keep_alive;
  // Reviews that arrived together are all read, then all judged, then all answered. A system call between two
  // judgements leaves the processor's caches cold, which costs about as much as a judgement.
  co_await wait(Need::kNothing);
  if (!response) response = co_await respond(parser.request());
  if (response->fault) state_.report(*response->fault, trim(response->body));

  enter(Phase::kAnswering);
  const bool keep_alive = reusable && !state_.terminating;
  const std::string bytes = serialize(*response, parser.request(), keep_alive);
  std::string().swap(parser.request().body);
  co_await wait(Need::kNothing);
  const bool sent = co_await send(bytes);
  if (sent && reusable && !keep_alive) phase_ = Phase::kIdle;  // nothing is left to read
  co_return (sent && keep_alive);
}

Task<bool> Connection::receive(RequestParser& parser) {
  // The next request has seldom arrived by the time that an answer is written, so waiting first saves a read.
  Need need = channel_.has_buffered() ? Need::kNothing : Need::kReadable;
  if (!unread_.empty()) feed(parser, {});
  while (parser.wants_more()) {
    if (parser.owes_continue()) {
      const bool sent = co_await send("HTTP/1.1 100 Continue\r\n\r\n");
      if (!sent) co_return false;
    }
    if (need != Need::kNothing || ++reads_this_turn_ > kReadsPerTurn) {
      const bool ready = co_await wait(need);
      if (!ready) co_return time_out(parser);
    }
    const Channel::Transfer transfer = channel_.read(resources_.buffer);
    need = transfer.need;
    if (need == Need::kClosed) co_return false;
    if (transfer.bytes > 0) feed(parser, {resources_.buffer.data(), transfer.bytes});
  }
  co_return true;
}

void Connection::feed(RequestParser& parser, std::string_view bytes) {
  if (phase_ == Phase::kIdle) enter(Phase::kReceiving);
  if (!unread_.empty()) bytes = unread_.append(bytes);
  std::string(bytes.substr(parser.feed(bytes))).swap(unread_);
}

bool Connection::time_out(RequestParser& parser) const {
  if (phase_ == Phase::kIdle) return false;
  parser.rejection() =
      refusal(408, ErrorReason::kTimeout,
              fmt::format("the request did not arrive within {:g} s", state_.limits.request_timeout.count()));
  return true;
}

Task<HttpResponse> Connection::respond(HttpRequest& request) {
  if (resources_.port == Port::kAdmin) co_return answer_admin(request, state_);
  std::variant<Webhook, HttpResponse> route = route_webhook(request);
  if (auto* response = std::get_if<HttpResponse>(&route)) co_return std::move(*response);

  Admission admission(state_, std::get<Webhook>(route), request.body);
  while (true) {
    std::optional<HttpResponse> response;
    if (admission.is_slow()) {
      response = co_await attempt_in_slow_lane(admission);
    } else {
      response = admission.attempt(resources_.reader);
    }
    if (response) co_return std::move(*response);
    if (admission.needs_confirming()) admission.confirmed(co_await confirm(admission));
  }
}

Task<std::optional<HttpResponse>> Connection::attempt_in_slow_lane(Admission& admission) {
  if (!resources_.slow_lane) {
    // On Linux, nice() changes only the calling thread.
    asio::post(resources_.slow_lane.emplace(1), [] { std::ignore = nice(kNicenessOfSlowLane); });
  }
  std::optional<HttpResponse> response;
  std::exception_ptr failure;
  Timer finished(socket_.get_executor(), Clock::time_point::max());
  asio::post(*resources_.slow_lane, [&, executor = socket_.get_executor()] {
    try {
      response = admission.attempt(resources_.reader);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    asio::post(executor, [&finished] { finished.cancel(); });
  });
  boost::system::error_code cancelled;
  co_await finished.async_wait(asio::redirect_error(kAwait, cancelled));
  if (failure) std::rethrow_exception(failure);
  co_return response;
}

Task<cluster::ViewPointer> Connection::confirm(const Admission& admission) {
  struct Question {
    Timer deadline;
    cluster::ViewPointer answer;
  };
  const Executor executor = socket_.get_executor();
  const auto question = std::make_shared<Question>(Question{Timer(executor, admission.confirm_by()), nullptr});
  const auto deliver = [weak = std::weak_ptr(question)](const cluster::ViewPointer& view) {
    if (const auto waiting = weak.lock()) {
      waiting->answer = view;
      waiting->deadline.cancel();
    }
  };
  try {
    state_.source->confirm(admission.to_confirm(), [executor, deliver](cluster::ViewPointer view) {
      asio::post(executor, [deliver, view = std::move(view)] { deliver(view); });
    });
  } catch (const std::exception& error) {
    state_.report(ErrorReason::kInternal, error.what());
    co_return nullptr;
  }
  boost::system::error_code cancelled;
  co_await question->deadline.async_wait(asio::redirect_error(kAwait, cancelled));
  co_return question->answer;
}

Task<bool> Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const Channel::Transfer transfer = channel_.write(bytes);
    bytes.remove_prefix(transfer.bytes);
    if (transfer.need == Need::kClosed) co_return false;
    if (transfer.need != Need::kNothing) {
      const bool ready = co_await wait(transfer.need);
      if (!ready) co_return false;
    }
  }
  co_return true;
}

Task<bool> Connection::wait(Need need) {
  if (interrupted_) co_return false;
  reads_this_turn_ = 0;
  boost::system::error_code error;
  if (need == Need::kNothing) {
    co_await asio::post(socket_.get_executor(), kAwait);
  } else {
    co_await socket_.async_wait(need == Need::kReadable ? Socket::wait_read : Socket::wait_write,
                                asio::redirect_error(kAwait, error));
  }
  co_return !error;
}

}  // namespace usher::server
