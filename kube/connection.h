#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "kube/config.h"
#include "kube/identity.h"
#include "kube/tls.h"

namespace usher::kube {

struct ResponseHead {
  int status = 0;
  std::string retry_after;
  bool gzipped = false;
};

// One HTTP/1.1 connection, for one thread. Each call blocks until it is done, its deadline passes or a stop is
// requested. Each throws Error, and the connection is then of no more use.
class Connection {
 public:
  Connection(const Config& config, Tls& tls, const Identity& identity, Clock::time_point deadline,
             const std::stop_token& stop);
  ~Connection();

  // A GET, or with a body a POST.
  ResponseHead request(const std::string& target, const Pairs& headers, Clock::time_point deadline,
                       std::string_view body);
  // Hands on the body of the last response, piece by piece as it comes.
  void read_body(const std::function<void(std::string_view)>& receive, Clock::time_point deadline);
  bool reusable() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace usher::kube
