#include "kube/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "kube/envelope.h"
#include "kube/error.h"
#include "kube/gunzip.h"

namespace usher::kube {
namespace {

constexpr std::chrono::seconds kConnectTimeout{5};
constexpr std::chrono::seconds kHeadTimeout{15};
constexpr std::chrono::seconds kRequestTimeout{90};
constexpr std::size_t kMostBodyBytes = std::size_t{64} << 20;
constexpr int kMostRetries = 10;
constexpr std::chrono::milliseconds kFirstRetryPause{20};

Clock::time_point within(Clock::duration time, Clock::time_point deadline) {
  return std::min(Clock::now() + time, deadline);
}

// A token or a password crosses no network in the clear.
bool is_private(const Config& config) { return config.server.tls || (config.server.is_loopback() && !config.proxy); }

std::optional<std::chrono::seconds> retry_after_of(const std::string& header) {
  if (header.empty()) return std::nullopt;
  int seconds = 0;
  std::from_chars(header.data(), header.data() + header.size(), seconds);
  return std::chrono::seconds(std::clamp(seconds, 0, 60));
}

}  // namespace

Client::Client(Config config, Caller caller)
    : config_(std::move(config)), caller_(caller), tls_(config_), credentials_(config_, caller == Caller::kCommand) {
  if (config_.exec) return;
  // A file that is wrong from the start is a fault to report now, and not an outage to wait out.
  const Identity identity = credentials_.get(Clock::now(), {});
  if (config_.server.tls) tls_.open(identity);
}

ResponseHead Session::send(const std::string& target, Pairs headers, const Identity& identity,
                           Clock::time_point deadline, std::string_view body) {
  const Config& config = client_.config_;
  headers.insert(headers.end(), config.impersonation.begin(), config.impersonation.end());
  headers.emplace_back("User-Agent", "usher");
  const std::string authorization = identity.token.empty() ? config.basic_authorization : "Bearer " + identity.token;
  if (!authorization.empty() && is_private(config)) headers.emplace_back("Authorization", authorization);

  if (connection_ && connection_->reusable() && certificate_ == identity.certificate) {
    try {
      return connection_->request(target, headers, within(kHeadTimeout, deadline), body);
    } catch (const ConnectionLost&) {
      // The server may have closed it while it lay idle.
      connection_.reset();
    }
  }
  connection_.reset();
  certificate_ = identity.certificate;
  try {
    auto fresh = std::make_unique<Connection>(config, client_.tls_, identity, within(kConnectTimeout, deadline), stop_);
    ResponseHead head = fresh->request(target, headers, within(kHeadTimeout, deadline), body);
    connection_ = std::move(fresh);
    return head;
  } catch (const ConnectionLost& error) {
    throw ConnectionLost(fmt::format("cannot reach {}: {}", config.server.text(), error.what()));
  } catch (const TimedOut& error) {
    throw TimedOut(fmt::format("cannot reach {}: {}", config.server.text(), error.what()));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot reach {}: {}", config.server.text(), error.what()));
  }
}

void Session::read_body(const ResponseHead& head, Clock::time_point deadline, const PieceReceiver& receive) {
  // A request that `receive` makes must not find this connection.
  std::unique_ptr<Connection> connection = std::move(connection_);
  const std::string certificate = certificate_;
  if (head.gzipped) {
    Gunzip unzipper;
    connection->read_body([&](std::string_view piece) { unzipper.feed(piece, receive); }, deadline);
    unzipper.finish();
  } else {
    connection->read_body(receive, deadline);
  }
  connection_ = std::move(connection);
  certificate_ = certificate;
}

std::string Session::read_whole(const ResponseHead& head, Clock::time_point deadline) {
  std::string body;
  read_body(head, deadline, [&](std::string_view piece) {
    if (body.size() + piece.size() > kMostBodyBytes) throw Error("the answer is larger than 64 MiB");
    body += piece;
  });
  return body;
}

ResponseHead Session::open(const std::string& target, const Pairs& accepted, Clock::time_point deadline,
                           std::string_view body) {
  for (bool first = true;; first = false) {
    const Identity identity = client_.credentials_.get(deadline, stop_);
    ResponseHead head = send(target, accepted, identity, deadline, body);
    if (head.status == (body.empty() ? 200 : 201)) return head;
    ApiError error = read_failure(head.status, read_whole(head, within(kHeadTimeout, deadline)));
    error.retry_after = retry_after_of(head.retry_after);
    if (head.status != kUnauthorized || !first) throw ApiError(error);
    client_.credentials_.reject(identity);
  }
}

Clock::time_point Session::usual_deadline() {
  if (client_.caller_ == Caller::kCommand) client_.credentials_.get(Clock::now() + std::chrono::hours(24), stop_);
  return Clock::now() + kRequestTimeout;
}

Pairs Session::accepted_headers(Detail detail) const {
  Pairs accepted{{"Accept", detail == Detail::kWhole
                                ? "application/json"
                                : "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}};
  if (client_.caller_ == Caller::kCommand && client_.config_.compress) accepted.emplace_back("Accept-Encoding", "gzip");
  return accepted;
}

std::string Session::get(const std::string& target, Clock::time_point deadline) {
  std::string body;
  retry(deadline, [&] { body = read_whole(open(target, accepted_headers(Detail::kWhole), deadline), deadline); });
  return body;
}

std::string Session::create_as_dry_run(const std::string& path, std::string_view object) {
  const Clock::time_point deadline = usual_deadline();
  Pairs headers = accepted_headers(Detail::kWhole);
  headers.emplace_back("Content-Type", "application/json");
  std::string answer;
  retry(deadline, [&] { answer = read_whole(open(path + "?dryRun=All", headers, deadline, object), deadline); });
  return answer;
}

void Session::get_in_pieces(const std::string& target, Clock::time_point deadline, Detail detail,
                            const PieceReceiver& receive) {
  ResponseHead head;
  retry(deadline, [&] { head = open(target, accepted_headers(detail), deadline); });
  try {
    read_body(head, deadline, receive);
  } catch (const ConnectionLost& error) {
    throw AnswerCut(error.what());
  }
}

void Session::retry(Clock::time_point deadline, const std::function<void()>& request) const {
  for (int retries = 0;; ++retries) {
    Clock::duration wait = kFirstRetryPause * (retries + 1);
    const auto has_time = [&] { return retries < kMostRetries && !stopped() && Clock::now() + wait < deadline; };
    try {
      return request();
    } catch (const ApiError& error) {
      if (error.retry_after) wait = std::max<Clock::duration>(wait, *error.retry_after);
      const bool may_pass = error.status == kTooManyRequests || (error.status >= 500 && error.retry_after);
      if (!may_pass || !has_time()) throw;
    } catch (const ConnectionLost&) {
      if (!has_time()) throw;
    }
    pause(wait);
  }
}

void Session::stream(const std::string& target, Clock::time_point deadline, const std::function<void()>& opened,
                     const PieceReceiver& receive) {
  open(target, {{"Accept", "application/json"}}, deadline);
  opened();
  connection_->read_body(receive, deadline);
}

void Session::pause(Clock::duration time) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop_, time, [] { return false; });
}

}  // namespace usher::kube
