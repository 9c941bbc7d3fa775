#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "cluster/store.h"
#include "document/objects.h"
#include "validators/decide.h"

using usher::Collection;
using usher::Document;
using usher::Policy;
using usher::Value;

// The text holds both a cluster's objects and workloads. No record, adapter or rule crashes or throws on them.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  usher::cluster::Store store;
  std::vector<Document> objects;
  try {
    usher::document::for_each_object({reinterpret_cast<const char*>(data), size}, "input", [&](const Value& object) {
      objects.emplace_back().copy(nullptr, {}, object);
      const Collection* collection = usher::cluster::collection_of(object);
      if (collection == nullptr) return;
      store.put(*collection, object, "default");
      store.set_known(*collection, true);
    });
  } catch (const std::runtime_error&) {
    return 0;
  }
  const auto view = store.view();
  const Policy policy;
  for (const Document& object : objects) {
    if (!usher::validators::decide({.object = &object.root()}, {policy, *view}).failed_rules.empty()) std::abort();
  }
  return 0;
}
