#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "server/http.h"
#include "server/review.h"
#include "server/state.h"

namespace usher::server::test {

using Json = nlohmann::json;

// A live view that the test changes, and an API server that the test plays.
class ScriptedSource : public cluster::Source {
 public:
  using Done = std::function<void(cluster::ViewPointer)>;

  cluster::ViewPointer view() const override { return current; }
  bool settled() const override { return is_settled; }
  bool cut_off() const override { return is_cut_off; }
  std::vector<cluster::ResourceStatus> status() const override { return {{.resource = "nodes", .synced = true}}; }
  std::uint64_t rebuilds() const override { return 7; }
  void confirm(std::vector<ObjectName>, Done done) override { on_confirm(std::move(done)); }

  cluster::ViewPointer current = std::make_shared<const ClusterView>();
  bool is_settled = true;
  bool is_cut_off = false;
  std::function<void(Done)> on_confirm;
};

// A server's state without its sockets.
class Fixture {
 public:
  explicit Fixture(std::string_view policy = "", const Limits& limits = {});

  HttpResponse post(Webhook webhook, std::string body);
  // The `response` of a review that must be answered with 200 and its uid.
  Json ask(Webhook webhook, const Json& review);
  // The value of a series, named as /metrics writes it.
  double metric(const std::string& series);
  // Ends the state, so that all is written.
  std::vector<Json> finish_log();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> log_file_;

 public:
  std::unique_ptr<State> state;
  ScriptedSource* source;
};

Json captured(std::string_view name);
// The captured Job, asking for two topology modes.
Json faulty_job();
// A live view in which the LocalQueue ml/training is missing (0), its ClusterQueue is (1), or neither (2).
cluster::ViewPointer view_with_links(int links);

}  // namespace usher::server::test
