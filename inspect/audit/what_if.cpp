#include <fmt/format.h>

#include "cluster/parameters.h"
#include "document/objects.h"
#include "inspect/audit/formats.h"
#include "inspect/files/paths.h"
#include "inspect/live/json.h"

namespace usher::inspect::audit {
namespace {

// KIND/NAME or KIND/NAMESPACE/NAME. The name may hold `*`.
void remove_objects(const std::string& removal, std::string_view namespace_name, cluster::Store& store) {
  const std::vector<std::string_view> parts = split(removal, '/');
  if (parts.size() < 2 || parts.size() > 3)
    throw std::runtime_error(fmt::format("--without {}: write KIND/NAME, such as resourceflavor/a100", quote(removal)));
  const std::string kind = lower(parts[0].substr(0, parts[0].find('.')));
  bool removed_any = false;
  for (const Collection* collection : cluster::collections()) {
    if (kind != collection->resource && kind != lower(collection->kind)) continue;
    const bool namespaced = collection->scope == Collection::Scope::kNamespace;
    for (const ObjectName& name :
         store.stored({collection, std::string(namespaced ? (parts.size() == 3 ? parts[1] : namespace_name) : "")})) {
      if (glob_matches(parts.back(), name.name)) removed_any = store.erase(name) || namespaced || removed_any;
    }
  }
  if (!removed_any)
    throw std::runtime_error(fmt::format("--without {}: usher has read no such object in the cluster", quote(removal)));
}

}  // namespace

std::vector<Document> apply_change(const Change& change, std::string_view namespace_name, cluster::Store& store) {
  std::vector<Document> added;
  for (const std::string& removal : change.removals) remove_objects(removal, namespace_name, store);
  for (const std::string& file : change.files) {
    const std::size_t before = added.size();
    document::for_each_object(files::read({file}), file, [&](const Value& object) {
      const Collection* collection = cluster::collection_of(object);
      if (collection != nullptr) store.apply(*collection, object, namespace_name);
      const bool is_parameter =
          cluster::put_if_parameter(store, object, cluster::parameter_names(store), namespace_name);
      if (collection != nullptr || is_parameter) added.emplace_back().copy(nullptr, {}, object);
    });
    if (added.size() == before)
      throw std::runtime_error(
          fmt::format("--with {}: it holds no object that usher reads, such as a queue or a node", file));
  }
  return added;
}

bool gets_worse(const Judged& object) {
  return object.after_change && object.after_change->verdict > object.decision.verdict;
}

std::string changes_text(const Audit& audit) {
  std::string text;
  std::int64_t changed = 0;
  for (const bool worse : {true, false}) {
    for (const Judged& object : audit.objects) {
      if (!object.after_change || gets_worse(object) != worse) continue;
      ++changed;
      text += fmt::format("{}: {} ({} -> {})\n", worse ? "worse" : "better", object.title(),
                          name_of(object.decision.verdict), name_of(object.after_change->verdict));
      const Finding& finding = (worse ? *object.after_change : object.decision).findings.front();
      text += fmt::format("  {}{} [{}]\n", worse ? "" : "no longer: ", finding.message, finding.rule);
    }
  }
  const std::int64_t worse = std::ranges::count_if(audit.objects, gets_worse);
  return text + fmt::format("{} judged: with the change, {} would be worse off and {} better\n",
                            count_of(static_cast<std::int64_t>(audit.workloads), "workload"), worse, changed - worse);
}

Json changes_json(const Audit& audit) {
  Json objects = Json::array();
  for (const Judged& object : audit.objects) {
    if (!object.after_change) continue;
    objects.push_back(live::json_of(*object.after_change, *object.kind));
    objects.back()["verdictBefore"] = name_of(object.decision.verdict);
  }
  const std::int64_t worse = std::ranges::count_if(audit.objects, gets_worse);
  const std::int64_t better = std::ssize(objects) - worse;
  return {{"judged", audit.workloads}, {"worse", worse}, {"better", better}, {"objects", std::move(objects)}};
}

}  // namespace usher::inspect::audit
