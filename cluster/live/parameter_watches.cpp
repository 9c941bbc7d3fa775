#include "cluster/live/parameter_watches.h"

#include <utility>

#include "cluster/queries.h"
#include "view/admission_policies.h"

namespace usher::cluster {
namespace {

class ParameterFeeder : public kube::Observer {
 public:
  ParameterFeeder(Cache& cache, std::string name, WatchLog log)
      : cache_(cache), name_(std::move(name)), log_(std::move(log)) {}

  void list_begins() override { is_listed_ = false; }
  void list_ends() override {
    if (!is_listed_) forget();
  }
  void put(const Value& object) override {
    is_listed_ = true;
    last_.clear();
    last_.copy(nullptr, {}, object);
    cache_.put(PolicyParameter::kCollection, object);
  }
  void erase(const Value& /*object*/) override { forget(); }
  void watching(const std::string& /*version*/) override { has_failed_ = false; }
  // A broken watch may leave an old value behind. That denies nothing, since a denial reads it again.
  void failed(kube::WatchFailure /*fault*/, const std::string& cause) override {
    if (!std::exchange(has_failed_, true) && log_) log_(PolicyParameter::kCollection.name, name_ + ": " + cause);
  }

 private:
  void forget() {
    if (last_.root().exists()) cache_.erase(PolicyParameter::kCollection, last_.root());
    last_.clear();
  }

  Cache& cache_;
  std::string name_;
  WatchLog log_;
  Document last_;
  bool is_listed_ = false;
  bool has_failed_ = false;
};

}  // namespace

std::vector<std::jthread> watch_parameters(kube::Client& client, Cache& cache, const SourceOptions& options,
                                           const Timing& timing) {
  std::vector<std::jthread> threads;
  threads.reserve(options.policy_parameters.size());
  for (const std::string& name : options.policy_parameters) {
    kube::Query query = query_for(PolicyParameter::kCollection, options);
    query.namespace_name = name.substr(0, name.find('/'));
    query.field_selector = "metadata.name=" + name.substr(name.find('/') + 1);
    threads.emplace_back([&client, &cache, query, name, log = options.log, timing](std::stop_token stop) {
      kube::Session session(client, std::move(stop));
      ParameterFeeder feeder(cache, name, log);
      kube::watch(session, query, feeder, timing.watch);
    });
  }
  return threads;
}

}  // namespace usher::cluster
