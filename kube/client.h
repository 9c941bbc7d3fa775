#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "kube/config.h"
#include "kube/connection.h"
#include "kube/credentials.h"
#include "kube/gunzip.h"
#include "kube/tls.h"

namespace usher::kube {

// A command waits for a login as long as it takes, and may be far from the cluster, so it asks for gzip.
enum class Caller { kServer, kCommand };

// What a list holds of each object.
enum class Detail { kWhole, kMetadataOnly };

// What the sessions with one API server share. It must outlive them.
class Client {
 public:
  // Throws Error for files that it cannot read.
  explicit Client(Config config, Caller caller = Caller::kServer);

  const Config& config() const { return config_; }

 private:
  friend class Session;

  Config config_;
  Caller caller_;
  Tls tls_;
  Credentials credentials_;
};

// The requests of one thread, on a connection that is kept alive. It never changes anything.
// A request throws ApiError for an answer other than 200, and Error for none.
class Session {
 public:
  explicit Session(Client& client, std::stop_token stop = {}) : client_(client), stop_(std::move(stop)) {}

  // Tries again as client-go does: after a 429, after a 5xx with Retry-After, and after a lost connection.
  std::string get(const std::string& target) { return get(target, usual_deadline()); }
  std::string get(const std::string& target, Clock::time_point deadline);
  // The same for an answer of any size, which is handed on as it comes. Throws AnswerCut where get() would try again
  // after a part of it. `receive` may make requests of its own.
  void get_in_pieces(const std::string& target, Clock::time_point deadline, Detail detail,
                     const PieceReceiver& receive);
  // Calls `opened` at the 200, then `receive` for each piece of the body.
  void stream(const std::string& target, Clock::time_point deadline, const std::function<void()>& opened,
              const PieceReceiver& receive);

  // Asks what the API server would make of a new object. It stores nothing.
  std::string create_as_dry_run(const std::string& path, std::string_view object);

  // For a request that starts now. A command first waits here for its user to log in.
  Clock::time_point usual_deadline();

  // Returns early at a stop.
  void pause(Clock::duration time) const;
  bool stopped() const { return stop_.stop_requested(); }

 private:
  ResponseHead open(const std::string& target, const Pairs& accepted, Clock::time_point deadline,
                    std::string_view body = {});
  ResponseHead send(const std::string& target, Pairs headers, const Identity& identity, Clock::time_point deadline,
                    std::string_view body);
  Pairs accepted_headers(Detail detail) const;
  void retry(Clock::time_point deadline, const std::function<void()>& request) const;
  void read_body(const ResponseHead& head, Clock::time_point deadline, const PieceReceiver& receive);
  std::string read_whole(const ResponseHead& head, Clock::time_point deadline);

  Client& client_;
  std::stop_token stop_;
  std::unique_ptr<Connection> connection_;
  std::string certificate_;  // the one that the connection was made with
};

}  // namespace usher::kube
