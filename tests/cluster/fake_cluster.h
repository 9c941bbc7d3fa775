#pragma once

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tests/kube/mock_server.h"

namespace usher::tests {

// An API server on which each resource is served and empty until a test says otherwise.
class FakeCluster {
 public:
  const MockServer& server() const { return server_; }

  // `fields` follow the metadata. Without `announce`, the watch lags behind for ever.
  void put(const std::string& resource, const std::string& name, const std::string& fields, bool announce = true,
           const std::string& labels = {}) {
    const std::lock_guard lock(mutex_);
    Resource& state = resources_[resource];
    state.objects[name] =
        fmt::format(R"({{"metadata":{{"name":"{}","namespace":"ml","labels":{{{}}}}},{}}})", name, labels, fields);
    if (announce) state.events.push_back(fmt::format(R"({{"type":"MODIFIED","object":{}}})", state.objects[name]));
  }

  void erase(const std::string& resource, const std::string& name, bool announce = true) {
    const std::lock_guard lock(mutex_);
    Resource& state = resources_[resource];
    if (announce) state.events.push_back(fmt::format(R"({{"type":"DELETED","object":{}}})", state.objects[name]));
    state.objects.erase(name);
  }

  // Any status but 200 ends the resource's watches.
  void answer_with(const std::string& resource, int status) {
    const std::lock_guard lock(mutex_);
    resources_[resource].status = status;
  }

  // Until this is called, discovery is forbidden.
  void serve_group(std::string_view group, std::string_view version) {
    const std::lock_guard lock(mutex_);
    groups_ +=
        fmt::format(R"({}{{"name":"{}","versions":[{{"version":"{}"}}]}})", groups_.empty() ? "" : ",", group, version);
  }

  // Requests for one object then get no answer.
  void hang_on_objects() {
    const std::lock_guard lock(mutex_);
    hangs_ = true;
  }

 private:
  struct Resource {
    std::map<std::string, std::string> objects;
    std::vector<std::string> events;  // a resourceVersion is a number of them
    int status = 200;
  };

  Resource state_of(const std::string& resource) {
    const std::lock_guard lock(mutex_);
    return resources_[resource];
  }

  void follow(const Exchange& exchange, const std::string& resource) {
    exchange.begin_chunks();
    std::size_t sent = std::stoul(exchange.target.substr(exchange.target.find("resourceVersion=") + 16));
    do {
      const Resource state = state_of(resource);
      if (state.status != 200) return exchange.chunk({});
      for (; sent < state.events.size(); ++sent) exchange.chunk(state.events[sent] + "\n");
    } while (!exchange.closed(10));
  }

  void list_groups(const Exchange& exchange) {
    const std::lock_guard lock(mutex_);
    groups_.empty() ? exchange.refuse(403) : exchange.respond(200, fmt::format(R"({{"groups":[{}]}})", groups_));
  }

  void handle(const Exchange& exchange) {
    std::string path = exchange.path();
    if (path == "/apis") return list_groups(exchange);
    const auto pop = [&] { return std::exchange(path, path.substr(0, path.rfind('/'))).substr(path.size() + 1); };
    const std::string name = path == exchange.target ? pop() : "";
    std::string resource = pop();
    if (resource == "configmaps") resource = exchange.asks("yunikorn-configs") ? "yunikorn-configs" : "other";
    const Resource state = state_of(resource);
    if (state.status == 404) return exchange.respond(404, "404 page not found\n");
    if (state.status != 200) return exchange.refuse(state.status);
    if (exchange.asks("watch=1")) return follow(exchange, resource);
    if (!name.empty()) {
      if (const std::lock_guard lock(mutex_); hangs_) return;
      return state.objects.contains(name) ? exchange.respond(200, state.objects.at(name)) : exchange.refuse(404);
    }
    std::vector<std::string> items;
    items.reserve(state.objects.size());
    for (const auto& [key, object] : state.objects) items.push_back(object);
    exchange.respond(200, fmt::format(R"({{"metadata":{{"resourceVersion":"{}"}},"items":[{}]}})", state.events.size(),
                                      fmt::join(items, ",")));
  }

  std::mutex mutex_;
  std::map<std::string, Resource> resources_;
  std::string groups_;
  bool hangs_ = false;
  MockServer server_{[this](const Exchange& exchange) { handle(exchange); }};
};

}  // namespace usher::tests
