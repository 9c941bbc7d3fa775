#include <nlohmann/json.hpp>

#include "inspect/json.h"
#include "inspect/queues/listing.h"
#include "inspect/queues/resolution.h"

namespace usher::inspect::queues {
namespace {

Json queue_json(const ListedQueue& queue) {
  Json json{{"name", queue.name}, {"path", queue.path}, {"type", queue.type}, {"state", queue.state}};
  if (const Queue* own = queue.in_tree) {
    json["autoCreate"] = own->auto_create;
    json["accessibleLabels"] = own->accessible_labels;
    json["defaultLabel"] = text_or_null(own->default_label);
    json["submit"] = !own->submit ? Json()
                                  : Json{{"users", own->submit->users.entries()},
                                         {"groups", own->submit->groups.entries()},
                                         {"namespaces", own->submit->namespaces.entries()}};
  } else {
    json["nodeLabels"] = queue.node_labels;
  }
  json["quotas"] = Json::array();
  for (const auto& [flavor, quota] : queue.quotas) {
    json["quotas"].push_back({{"resource", quota.resource},
                              {"flavor", text_or_null(flavor)},
                              {"guaranteed", text_or_null(quota.guaranteed)},
                              {"max", text_or_null(quota.most)}});
  }
  json["topologyLevels"] = queue.topology_levels;
  return json;
}

}  // namespace

std::string listing_json(const std::vector<Listing>& listings) {
  Json sources = Json::array();
  for (const Listing& listing : listings) {
    Json queues = Json::array();
    for (const ListedQueue& queue : listing.queues) queues.push_back(queue_json(queue));
    sources.push_back({{"source", listing.source},
                       {"queues", std::move(queues)},
                       {"placement", listing.placement},
                       {"notes", listing.notes}});
  }
  return dumped({{"sources", std::move(sources)}});
}

std::string resolution_json(const std::vector<Resolution>& resolutions) {
  Json sources = Json::array();
  for (const Resolution& resolution : resolutions) {
    sources.push_back({{"source", resolution.source},
                       {"result", name_of(resolution.result)},
                       {"queue", text_or_null(resolution.path)},
                       {"steps", resolution.steps},
                       {"message", text_or_null(resolution.message)},
                       {"hint", text_or_null(resolution.hint)}});
  }
  return dumped({{"sources", std::move(sources)}});
}

}  // namespace usher::inspect::queues
