#include "cluster/live/watches.h"

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "cluster/queries.h"
#include "kube/error.h"

namespace usher::cluster {
namespace {

constexpr std::chrono::seconds kTimeToLook{3};

class CacheFeeder : public kube::Observer {
 public:
  CacheFeeder(Cache& cache, const Collection& collection) : cache_(cache), collection_(collection) {}

  void list_begins() override { cache_.list_begins(collection_); }
  void list_ends() override { cache_.list_ends(collection_); }
  void put(const Value& object) override { cache_.put(collection_, object); }
  void erase(const Value& object) override { cache_.erase(collection_, object); }
  void watching(const std::string& version) override { cache_.watching(collection_, version); }
  void failed(kube::WatchFailure fault, const std::string& cause) override { cache_.failed(collection_, fault, cause); }

 private:
  Cache& cache_;
  const Collection& collection_;
};

// Empty if the API server does not tell.
Document discover_groups(kube::Session& session) {
  try {
    return parse_json(session.get("/apis", Clock::now() + kTimeToLook));
  } catch (const std::exception&) {
    return {};
  }
}

// The query's versions that the cluster may have: all of them, if its groups are not known.
std::vector<std::string> possible_versions(const kube::Query& query, const Value& groups) {
  if (query.group.empty() || !groups.is_array()) return query.versions;
  std::vector<std::string> versions;
  for (const Value& group : groups.items()) {
    if (group["name"].string() != query.group) continue;
    for (const Value& served : group["versions"].items()) {
      if (contains(query.versions, served["version"].string())) versions.emplace_back(served["version"].string());
    }
  }
  return versions;
}

// A group may be installed without one of its resources.
bool serves(kube::Session& session, const kube::Query& query, const std::string& version) {
  try {
    session.get(query.target(version) + "limit=1", Clock::now() + kTimeToLook);
    return true;
  } catch (const kube::ApiError& error) {
    return error.status != kube::kNotFound;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Watches::Watches(kube::Client& client, Cache& cache, const SourceOptions& options, const Timing& timing)
    : client_(client), cache_(cache), timing_(timing) {
  for (const Collection* collection : collections()) {
    if (collection->names_only) continue;
    Watch& watch = watches_.emplace_back();
    watch.collection = collection;
    watch.query = query_for(*collection, options);
    if (collection->group.empty()) start(watch);
  }
  lookout_ = std::jthread([this](std::stop_token stop) {
    kube::Session session(client_, std::move(stop));
    for (bool is_first_look = true; !session.stopped(); is_first_look = false) {
      start_those_served(session, is_first_look);
      session.pause(timing_.discovery);
    }
  });
}

Watches::~Watches() {
  lookout_ = {};
  for (Watch& watch : watches_) watch.thread.request_stop();
}

void Watches::start(Watch& watch) {
  watch.running = true;
  watch.thread = std::jthread([this, &watch](std::stop_token stop) {
    kube::Session session(client_, std::move(stop));
    CacheFeeder feeder(cache_, *watch.collection);
    kube::watch(session, watch.query, feeder, timing_.watch);
    watch.running = false;
  });
}

void Watches::start_those_served(kube::Session& session, bool is_first_look) {
  if (std::ranges::all_of(watches_, [](const Watch& watch) { return watch.running.load(); })) return;
  const Document discovery = discover_groups(session);
  for (Watch& watch : watches_) {
    if (watch.running) continue;
    const std::vector<std::string> versions = possible_versions(watch.query, discovery.root()["groups"]);
    const auto is_served = [&](const std::string& version) {
      return is_first_look || serves(session, watch.query, version);
    };
    if (std::ranges::any_of(versions, is_served)) {
      start(watch);
    } else if (is_first_look) {
      cache_.failed(*watch.collection, kube::WatchFailure::kAbsent, "the cluster has no such resource");
    }
  }
}

}  // namespace usher::cluster
