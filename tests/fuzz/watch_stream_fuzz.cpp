// The body of a watch, from its bytes to a view. However it is cut into pieces, it must give the same events.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/json.h"
#include "cluster/store.h"
#include "kube/envelope.h"

namespace {

namespace cluster = usher::cluster;
namespace kube = usher::kube;
using usher::Collection;

struct Event {
  kube::Event::Type type = kube::Event::Type::kBookmark;
  std::string resource_version;
  std::string object;

  bool operator==(const Event&) const = default;
};

std::vector<Event> events_of(std::string_view body, std::size_t piece_size) {
  std::vector<Event> events;
  kube::EventStream stream;
  try {
    for (std::size_t at = 0; at < body.size(); at += piece_size) {
      stream.feed(body.substr(at, piece_size), [&](const kube::Event& event) {
        events.push_back({event.type, std::string(event.resource_version), usher::to_json(event.object)});
      });
    }
  } catch (const kube::Error& error) {
    events.push_back({.resource_version = error.what()});
  }
  return events;
}

void store_event(cluster::Store& store, const Event& event) {
  const usher::Document object = usher::parse_json(event.object);
  const Collection* known = cluster::collection_of(object.root());
  const Collection& collection = known != nullptr ? *known : cluster::NodeRecord::kCollection;
  if (event.type == kube::Event::Type::kPut) {
    store.put(collection, object.root());
  } else {
    store.erase(cluster::Store::name_of(collection, object.root()));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view body(reinterpret_cast<const char*>(data), size);
  const std::vector<Event> events = events_of(body, size);
  if (events != events_of(body, (size % 13) + 1)) std::abort();

  cluster::Store store;
  for (const Collection* collection : cluster::collections()) store.set_known(*collection, true);
  for (const Event& event : events) {
    if (event.type == kube::Event::Type::kBookmark) continue;
    try {
      store_event(store, event);
    } catch (const std::runtime_error&) {
      break;  // a watch would list again
    }
  }
  store.view();
  return 0;
}
