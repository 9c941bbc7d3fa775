#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cluster/live/cache.h"
#include "kube/client.h"

namespace usher::cluster {

// Reads the objects that several questions ask about, each once. Where many of one collection are asked about, one list
// serves them all.
class SharedReads {
 public:
  // A longer list costs the API server too much, so there the watch is trusted.
  static constexpr std::size_t kLongestList = 200;

  // Told what a read is about to cost, in requests for one object. It may wait, or say no.
  using Pay = std::function<bool(std::size_t requests)>;

  SharedReads(kube::Session& session, const Cache& cache, const SourceOptions& options)
      : session_(session), cache_(cache), options_(options) {}

  // Call it for all questions before the first read().
  void expect(const std::vector<ObjectName>& names);
  // Whether results() now has all that the names stand for.
  bool read(const std::vector<ObjectName>& names, Clock::time_point deadline, const Pay& pay);
  const std::vector<FreshRead>& results() const { return results_; }

 private:
  // A namespace and a name.
  using Key = std::pair<std::string, std::string>;
  using Keys = std::set<Key>;

  bool needs_reading(const ObjectName& name) const;
  // These throw if no answer came.
  void read_one(const ObjectName& name, Clock::time_point deadline, const Pay& pay);
  void get(const ObjectName& name, const std::string& version, Clock::time_point deadline);
  void list(const Collection& collection, const std::string& namespace_name, const std::string& version,
            Clock::time_point deadline);
  std::size_t cost_of_list(const Collection& collection, const std::string& namespace_name) const;
  Keys unread_in(const Collection& collection, const std::string& namespace_name);

  kube::Session& session_;
  const Cache& cache_;
  const SourceOptions& options_;
  std::map<const Collection*, Keys> unread_;
  std::set<const Collection*> failed_;
  std::vector<FreshRead> results_;
};

}  // namespace usher::cluster
