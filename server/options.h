#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "cluster/source.h"

namespace usher::server {

using Seconds = std::chrono::duration<double>;

// With these, and a cluster view of 64 MiB, the process stays within 256 MiB.
struct Limits {
  static constexpr std::size_t kHeaderSize = 16 << 10;

  std::size_t body_size = 32 << 20;
  std::size_t request_memory = 96 << 20;
  std::size_t connections = 2048;
  Seconds request_timeout{10};
  // Longer than the API server's 90 s, so that it is the one to close.
  Seconds idle_timeout{120};
};

struct Options {
  std::string listen = ":8443";
  std::string admin_listen;
  std::string certificate_file;
  std::string key_file;
  std::string client_ca_file;
  std::string policy_file;
  cluster::SourceOptions cluster;
  unsigned threads = 1;
  Seconds shutdown_delay{5};
  Limits limits;
  bool log_messages = false;
  std::size_t metric_namespaces = 0;  // how many namespaces get their own series of findings
};

}  // namespace usher::server
