#include "cluster/live/shared_reads.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "cluster/queries.h"
#include "kube/error.h"
#include "view/admission_policies.h"

namespace usher::cluster {
namespace {

// A list of this many objects is taken to cost the API server as much as one more request.
constexpr std::size_t kObjectsPerRequest = 50;

// The answer to a question that cannot be paid for says nothing about its collection.
class NotAsked : public std::exception {};

}  // namespace

bool SharedReads::needs_reading(const ObjectName& name) const {
  if (name.name.empty()) return cache_.count(*name.collection, name.namespace_name) <= kLongestList;
  // No object has such a name, and ".." must not reach a path.
  return dns_subdomain_error(name.name).empty();
}

void SharedReads::expect(const std::vector<ObjectName>& names) {
  for (const ObjectName& name : names) {
    if (needs_reading(name)) unread_[name.collection].emplace(name.namespace_name, name.name);
  }
}

bool SharedReads::read(const std::vector<ObjectName>& names, Clock::time_point deadline, const Pay& pay) {
  return std::ranges::all_of(names, [&](const ObjectName& name) {
    if (!unread_[name.collection].contains({name.namespace_name, name.name})) return true;
    if (failed_.contains(name.collection)) return false;
    try {
      read_one(name, deadline, pay);
      return true;
    } catch (const NotAsked&) {
      return false;
    } catch (const kube::TimedOut&) {
      return false;  // a later question has more time
    } catch (const std::exception&) {
      failed_.insert(name.collection);
      return false;
    }
  });
}

std::size_t SharedReads::cost_of_list(const Collection& collection, const std::string& namespace_name) const {
  return 1 + (cache_.count(collection, namespace_name) / kObjectsPerRequest);
}

SharedReads::Keys SharedReads::unread_in(const Collection& collection, const std::string& namespace_name) {
  const Keys& all = unread_[&collection];
  if (namespace_name.empty()) return all;
  return {all.lower_bound({namespace_name, ""}), all.lower_bound({namespace_name + '\0', ""})};
}

void SharedReads::read_one(const ObjectName& name, Clock::time_point deadline, const Pay& pay) {
  const Collection& collection = *name.collection;
  const std::string version = cache_.served_version(collection);
  const bool is_namespaced = collection.scope == Collection::Scope::kNamespace;
  if (version.empty() || (is_namespaced && !dns_subdomain_error(name.namespace_name).empty())) throw NotAsked();

  // The cheapest way for each name that it settles: all namespaces, this one, or just the object.
  const auto cost_per_name = [&](const std::string& namespace_name) {
    return static_cast<double>(cost_of_list(collection, namespace_name)) /
           static_cast<double>(unread_in(collection, namespace_name).size());
  };
  const std::string scope = cost_per_name("") < cost_per_name(name.namespace_name) ? "" : name.namespace_name;
  // The webhook's rights name each parameter, so it may not list them.
  const bool lists = name.name.empty() || (cost_per_name(scope) < 1 && &collection != &PolicyParameter::kCollection);
  if (!pay(lists ? cost_of_list(collection, scope) : 1)) throw NotAsked();
  lists ? list(collection, scope, version, deadline) : get(name, version, deadline);
}

void SharedReads::get(const ObjectName& name, const std::string& version, Clock::time_point deadline) {
  kube::Query query = query_for(*name.collection, options_);
  query.namespace_name = name.namespace_name;
  FreshRead fresh{name};
  try {
    fresh.objects.push_back(parse_json(session_.get(query.path(version, name.name), deadline)));
  } catch (const kube::ApiError& error) {
    if (!error.object_missing) throw;
  }
  results_.push_back(std::move(fresh));
  unread_[name.collection].erase({name.namespace_name, name.name});
}

void SharedReads::list(const Collection& collection, const std::string& namespace_name, const std::string& version,
                       Clock::time_point deadline) {
  std::map<Key, FreshRead> fresh;
  for (const Key& key : unread_in(collection, namespace_name)) fresh[key].name = {&collection, key.first, key.second};
  const auto keep_if_asked_for = [&](const Value& object) {
    const ObjectName own = Store::name_of(collection, object);
    for (const Key& key : Keys{{own.namespace_name, own.name}, {own.namespace_name, ""}}) {
      const auto asked = fresh.find(key);
      if (asked != fresh.end()) asked->second.objects.emplace_back().copy(nullptr, {}, object);
    }
  };
  kube::Query query = query_for(collection, options_);
  if (!namespace_name.empty()) query.namespace_name = namespace_name;
  const std::size_t limit = cache_.count(collection, namespace_name) + kLongestList;
  const std::string target = fmt::format("{}limit={}", query.target(version), limit);
  if (!kube::read_page(session_, target, deadline, kube::Detail::kWhole, keep_if_asked_for).next.empty()) {
    throw kube::Error("the list is too long");
  }
  for (auto& [key, read] : fresh) {
    results_.push_back(std::move(read));
    unread_[&collection].erase(key);
  }
}

}  // namespace usher::cluster
