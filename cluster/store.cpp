#include "cluster/store.h"

#include <atomic>
#include <utility>

#include "base/json.h"
#include "cluster/cut_down.h"
#include "cluster/parameters.h"
#include "policy/schedulers.h"
#include "view/admission_policies.h"

namespace usher::cluster {
namespace {

void keep_unmentioned(Labels& labels, const Labels& earlier) {
  for (const auto& label : earlier) {
    if (!label_value(labels, label.first)) labels.push_back(label);
  }
}

}  // namespace

Store::Store() {
  stop_writing_in_place();
  for (const Collection* collection : collections()) tables_[collection] = std::make_shared<Table>();
  // Parameters are read one by one, and no rule concludes anything from one that is not here.
  tables_[&PolicyParameter::kCollection] = std::make_shared<Table>(Table{.known_everywhere = true});
}

void Store::stop_writing_in_place() {
  static std::atomic<std::uint64_t> generations = 0;
  generation_ = ++generations;
}

Store Store::fork() {
  Store copy(*this);
  copy.stop_writing_in_place();
  stop_writing_in_place();
  return copy;
}

Table& Store::writable(const Collection& collection) {
  std::shared_ptr<Table>& held = tables_.at(&collection);
  if (held->generation != generation_) held = std::make_shared<Table>(*held);
  held->generation = generation_;
  return *held;
}

Table::Objects& Store::writable(const Collection& collection, const std::string& namespace_name) {
  using Objects = Table::Objects;
  std::shared_ptr<Objects>& held = writable(collection).by_namespace[namespace_name];
  if (!held || held->generation != generation_) held = std::make_shared<Objects>(held ? *held : Objects());
  held->generation = generation_;
  return *held;
}

ObjectName Store::name_of(const Collection& collection, const Value& object, std::string_view namespace_name) {
  if (collection.scope == Collection::Scope::kOneObject) return {&collection};
  ObjectName name{.collection = &collection, .name = std::string(object.at("metadata.name").text())};
  if (&collection == &PolicyParameter::kCollection)
    name.name = PolicyParameter::key_of(object["apiVersion"].text(), object["kind"].text(), name.name);
  const std::string_view own = object.at("metadata.namespace").text();
  if (collection.scope == Collection::Scope::kNamespace) name.namespace_name = own.empty() ? namespace_name : own;
  return name;
}

const StoredObject* Store::find(const ObjectName& name) const {
  const auto* objects = usher::find(table(*name.collection).by_namespace, name.namespace_name);
  if (objects == nullptr) return nullptr;
  const auto found = (*objects)->by_name.find(name.name);
  return found == (*objects)->by_name.end() ? nullptr : found->second.get();
}

std::vector<ObjectName> Store::stored(const ObjectName& name) const {
  if (!name.name.empty()) return find(name) == nullptr ? std::vector<ObjectName>() : std::vector{name};
  std::vector<ObjectName> names;
  if (const auto* objects = usher::find(table(*name.collection).by_namespace, name.namespace_name)) {
    for (const auto& entry : (*objects)->by_name) names.push_back({name.collection, name.namespace_name, entry.first});
  }
  return names;
}

std::size_t Store::count(const Collection& collection, std::string_view namespace_name) const {
  const auto& by_namespace = table(collection).by_namespace;
  if (!namespace_name.empty()) {
    const auto* objects = usher::find(by_namespace, namespace_name);
    return objects == nullptr ? 0 : (*objects)->by_name.size();
  }
  std::size_t total = 0;
  for (const auto& entry : by_namespace) total += entry.second->by_name.size();
  return total;
}

bool Store::put(const Collection& collection, const Value& object, std::string_view namespace_name) {
  const Document kept =
      &collection == &PolicyParameter::kCollection ? cut_down_parameter(object) : cut_down(collection, object);
  const std::size_t fingerprint = NameHash{}(to_json(kept.root()));
  const ObjectName name = name_of(collection, object, namespace_name);
  if (const StoredObject* old = find(name); old != nullptr && old->fingerprint == fingerprint) {
    old->missing_from_list = false;
    return false;
  }
  const std::shared_ptr<StoredObject> record = read_record(collection, kept.root());
  record->fingerprint = fingerprint;
  if (Release release = Release::read(object["metadata"]); release.marked) {
    record->release = std::make_shared<Release>(std::move(release));
  }
  writable(collection, name.namespace_name).by_name[name.name] = record;
  return known(collection);
}

void Store::apply(const Collection& collection, const Value& object, std::string_view namespace_name) {
  using StoredNamespace = Stored<Namespace>;
  const ObjectName name = name_of(collection, object, namespace_name);
  const StoredObject* old = &collection == &Namespace::kCollection ? find(name) : nullptr;
  const Namespace earlier = old == nullptr ? Namespace() : static_cast<const StoredNamespace*>(old)->record;
  put(collection, object, namespace_name);
  if (old == nullptr) return;
  auto merged = std::make_shared<StoredNamespace>(*static_cast<const StoredNamespace*>(find(name)));
  keep_unmentioned(merged->record.labels, earlier.labels);
  keep_unmentioned(merged->record.annotations, earlier.annotations);
  writable(collection, {}).by_name[name.name] = std::move(merged);
}

void Store::put_yunikorn_file(std::string_view text, std::string_view file) {
  yunikorn_file_ = policy::read_yunikorn(text, file);
}

bool Store::erase(const ObjectName& name) {
  if (find(name) == nullptr) return false;
  Table::Objects& objects = writable(*name.collection, name.namespace_name);
  objects.by_name.erase(name.name);
  if (objects.by_name.empty()) writable(*name.collection).by_namespace.erase(name.namespace_name);
  return known(*name.collection);
}

void Store::mark(const Collection& collection) {
  for (const auto& [namespace_name, objects] : table(collection).by_namespace) {
    for (const auto& [name, object] : objects->by_name) object->missing_from_list = true;
  }
}

bool Store::sweep(const Collection& collection) {
  std::vector<ObjectName> gone;
  for (const auto& [namespace_name, objects] : table(collection).by_namespace) {
    for (const auto& [name, object] : objects->by_name) {
      if (object->missing_from_list) gone.push_back({&collection, namespace_name, name});
    }
  }
  for (const ObjectName& name : gone) erase(name);
  return !gone.empty() && known(collection);
}

bool Store::set_known(const Collection& collection, bool is_known) {
  if (known(collection) == is_known && table(collection).known_namespaces.empty()) return false;
  writable(collection).known_everywhere = is_known;
  writable(collection).known_namespaces.clear();
  return true;
}

void Store::set_known_in(const Collection& collection, std::string_view namespace_name) {
  writable(collection).known_namespaces.emplace(namespace_name);
}

}  // namespace usher::cluster
