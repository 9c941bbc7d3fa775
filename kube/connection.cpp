#include "kube/connection.h"

#include <fmt/core.h>
#include <netinet/tcp.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>

#include <array>
#include <deque>
#include <limits>
#include <optional>

#include "kube/error.h"

namespace usher::kube {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Parser = http::response_parser<http::buffer_body>;

constexpr std::size_t kBlockBytes = 16384;
constexpr std::size_t kMostHeadBytes = 65536;

void require(const error_code& error) {
  if (error == http::error::end_of_stream || error == http::error::partial_message ||
      error == asio::ssl::error::stream_truncated || error == asio::error::eof ||
      error == asio::error::connection_reset || error == asio::error::broken_pipe) {
    throw ConnectionLost("the connection was closed");
  }
  if (error) throw Error(error.message());
}

// A blocking stream with a deadline, which Asio's own blocking calls lack.
class Wire {
 public:
  explicit Wire(const std::stop_token& stop) : stop_(stop), on_stop_(stop, [this] { io_.stop(); }) {}

  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  void connect(const Url& url) {
    connect_to_first(resolve(url));
    // These probes tell early that the other end has gone.
    set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(IPPROTO_TCP, TCP_KEEPIDLE, 15);
    set_option(IPPROTO_TCP, TCP_KEEPINTVL, 5);
    set_option(IPPROTO_TCP, TCP_KEEPCNT, 3);
    set_option(IPPROTO_TCP, TCP_NODELAY, 1);
  }

  void start_tls(Tls::Handle ssl) {
    tls_.emplace(socket_, ssl.release());
    const error_code error = wait([&](auto done) { tls_->async_handshake(asio::ssl::stream_base::client, done); });
    if (const long verdict = SSL_get_verify_result(tls_->native_handle()); error && verdict != X509_V_OK) {
      throw Error(fmt::format("its certificate is not trusted: {}", X509_verify_cert_error_string(verdict)));
    }
    require(error);
  }

  void write(std::string_view text) {
    while (!text.empty()) {
      error_code error;
      const asio::const_buffer rest(text.data(), text.size());
      text.remove_prefix(transfer([&](auto& stream, auto done) { stream.async_write_some(rest, done); }, error));
      require(error);
    }
  }

  template <class Buffers>
  std::size_t read_some(const Buffers& buffer, error_code& error) {
    return transfer([&](auto& stream, auto done) { stream.async_read_some(buffer, done); }, error);
  }

  // Beast asks that a stream have this form too.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffer) {
    error_code error;
    const std::size_t size = read_some(buffer, error);
    require(error);
    return size;
  }

 private:
  template <class Start>
  error_code wait(Start start) {
    outcome_.reset();
    start([this](error_code error) { outcome_ = error; });
    io_.restart();
    if (!stop_.stop_requested()) io_.run_until(deadline_);
    if (!outcome_) throw TimedOut("no answer came in time");
    return *outcome_;
  }

  template <class Start>
  std::size_t transfer(Start start, error_code& error) {
    std::size_t moved = 0;
    error = wait([&](auto done) {
      const auto count = [&moved, done](error_code result, std::size_t size) {
        moved = size;
        done(result);
      };
      tls_ ? start(*tls_, count) : start(socket_, count);
    });
    return moved;
  }

  // An address that does not answer must not use up the time of the others, so each gets only a head start.
  void connect_to_first(const std::vector<tcp::endpoint>& endpoints) {
    constexpr std::chrono::milliseconds kHeadStart{250};
    std::deque<tcp::socket> attempts;
    std::size_t failures = 0;
    error_code last_failure = asio::error::host_not_found;
    for (const tcp::endpoint& endpoint : endpoints) {
      tcp::socket& attempt = attempts.emplace_back(io_);
      attempt.async_connect(endpoint, [&](error_code error) {
        if (!error && !socket_.is_open()) socket_ = std::move(attempt);
        if (!error || error == asio::error::operation_aborted) return;
        last_failure = error;
        ++failures;
      });
      const bool is_last = attempts.size() == endpoints.size();
      const Clock::time_point until = is_last ? deadline_ : std::min(deadline_, Clock::now() + kHeadStart);
      io_.restart();
      while (!socket_.is_open() && !stop_.stop_requested() && io_.run_one_until(until) > 0) continue;
      if (socket_.is_open()) break;
    }
    // The handlers refer to this function's variables, so they have to end before it does.
    for (tcp::socket& attempt : attempts) attempt.close();
    io_.restart();
    io_.poll();
    if (socket_.is_open()) return;
    if (failures < endpoints.size()) throw TimedOut("no answer came in time");
    require(last_failure);
  }

  std::vector<tcp::endpoint> resolve(const Url& url) {
    error_code not_an_address;
    const asio::ip::address address = asio::ip::make_address(url.host, not_an_address);
    if (!not_an_address) return {tcp::endpoint(address, static_cast<std::uint16_t>(std::stoi(url.port)))};
    std::vector<tcp::endpoint> endpoints;
    tcp::resolver resolver(io_);
    require(wait([&](auto done) {
      resolver.async_resolve(url.host, url.port, [&, done](error_code error, const tcp::resolver::results_type& found) {
        endpoints.assign(found.begin(), found.end());
        done(error);
      });
    }));
    return endpoints;
  }

  void set_option(int level, int name, int value) {
    setsockopt(socket_.native_handle(), level, name, &value, sizeof value);
  }

  asio::io_context io_{1};
  tcp::socket socket_{io_};
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  std::optional<error_code> outcome_;
  Clock::time_point deadline_;
  std::stop_token stop_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

struct Connection::State {
  State(const Url& url, const std::stop_token& stop) : server(url), wire(stop) { buffer.reserve(kBlockBytes); }

  ResponseHead exchange(std::string_view method, std::string_view target, const Pairs& headers,
                        std::string_view body = {}) {
    std::string request = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", method, target, server.authority());
    for (const auto& [name, value] : headers) {
      if (value.find_first_of("\r\n") != std::string::npos) throw Error(fmt::format("{} holds a line break", name));
      request += fmt::format("{}: {}\r\n", name, value);
    }
    if (!body.empty()) request += fmt::format("Content-Length: {}\r\n", body.size());
    wire.write(request.append("\r\n").append(body));

    parser = std::make_unique<Parser>();
    parser->header_limit(kMostHeadBytes);
    // The body is not kept here, so its limits are the receiver's.
    parser->body_limit(std::numeric_limits<std::uint64_t>::max());
    error_code error;
    http::read_header(wire, buffer, *parser, error);
    require(error);
    const auto& response = parser->get();
    return {static_cast<int>(response.result_int()), std::string(response[http::field::retry_after]),
            response[http::field::content_encoding] == "gzip"};
  }

  const Url& server;
  Wire wire;
  boost::beast::flat_buffer buffer{2 * kMostHeadBytes};
  std::unique_ptr<Parser> parser;
};

Connection::Connection(const Config& config, Tls& tls, const Identity& identity, Clock::time_point deadline,
                       const std::stop_token& stop)
    : state_(std::make_unique<State>(config.server, stop)) {
  state_->wire.set_deadline(deadline);
  state_->wire.connect(config.proxy ? config.proxy->url : config.server);
  if (config.proxy) {
    Pairs headers;
    if (!config.proxy->authorization.empty()) headers.emplace_back("Proxy-Authorization", config.proxy->authorization);
    const int status = state_->exchange("CONNECT", config.server.authority(), headers).status;
    if (status != 200) throw Error(fmt::format("the proxy {} answered {}", config.proxy->url.text(), status));
  }
  if (config.server.tls) state_->wire.start_tls(tls.open(identity));
}

Connection::~Connection() = default;

ResponseHead Connection::request(const std::string& target, const Pairs& headers, Clock::time_point deadline,
                                 std::string_view body) {
  state_->wire.set_deadline(deadline);
  return state_->exchange(body.empty() ? "GET" : "POST", state_->server.prefix + target, headers, body);
}

void Connection::read_body(const std::function<void(std::string_view)>& receive, Clock::time_point deadline) {
  state_->wire.set_deadline(deadline);
  Parser& parser = *state_->parser;
  std::array<char, kBlockBytes> block{};
  while (!parser.is_done()) {
    auto& body = parser.get().body();
    body.data = block.data();
    body.size = block.size();
    error_code error;
    http::read_some(state_->wire, state_->buffer, parser, error);
    if (error != http::error::need_buffer) require(error);
    if (body.size < block.size()) receive({block.data(), block.size() - body.size});
  }
}

bool Connection::reusable() const {
  return state_->parser && state_->parser->is_done() && state_->parser->keep_alive();
}

}  // namespace usher::kube
