#include "cluster/store.h"

#include <fmt/core.h>

#include <utility>

#include "cluster/cut_down.h"
#include "model/json.h"

namespace usher::cluster {
namespace {

void keep_unmentioned(model::Labels& labels, const model::Labels& earlier) {
  for (const auto& label : earlier) {
    if (!model::label_value(labels, label.first)) labels.push_back(label);
  }
}

}  // namespace

std::string Store::key_of(Collection collection, std::string_view namespace_name, std::string_view name) {
  if (info(collection).kind == "ConfigMap") return {};
  return spans_namespaces(collection) ? fmt::format("{}/{}", namespace_name, name) : std::string(name);
}

std::string Store::key_of(Collection collection, const model::Value& object, std::string_view namespace_name) {
  const std::string_view own = object.at("metadata.namespace").text();
  return key_of(collection, own.empty() ? namespace_name : own, object.at("metadata.name").text());
}

bool Store::changed(Collection collection) {
  yunikorn_changed_ |= collection == Collection::kYuniKornDefaults || collection == Collection::kYuniKornConfigs;
  return known(collection);
}

bool Store::put(Collection collection, const model::Value& object, std::string_view namespace_name) {
  const model::Document kept = cut_down(collection, object);
  const std::size_t fingerprint = model::NameHash{}(model::to_json(kept.root()));
  std::string key = key_of(collection, object, namespace_name);
  auto& entries = tables_[collection].entries;
  if (const auto found = entries.find(key); found != entries.end() && found->second.fingerprint == fingerprint) {
    found->second.marked = false;
    found->second.provisional = false;
    return false;
  }
  entries.insert_or_assign(std::move(key), Entry{read_record(collection, kept.root(), node_reader_), fingerprint});
  return changed(collection);
}

void Store::apply(Collection collection, const model::Value& object, std::string_view namespace_name) {
  auto& entries = tables_[collection].entries;
  const auto found = entries.find(key_of(collection, object, namespace_name));
  if (collection != Collection::kNamespaces || found == entries.end()) {
    put(collection, object, namespace_name);
    return;
  }
  const NamespaceRecord earlier = std::get<NamespaceRecord>(found->second.record);
  put(collection, object, namespace_name);
  auto& record = std::get<NamespaceRecord>(found->second.record);
  keep_unmentioned(record.labels, earlier.labels);
  keep_unmentioned(record.annotations, earlier.annotations);
}

void Store::put_yunikorn_file(std::string_view text, std::string_view file) {
  yunikorn_file_ = policy::read_yunikorn(text, file);
}

bool Store::erase(Collection collection, const std::string& key) {
  return tables_[collection].entries.erase(key) > 0 && changed(collection);
}

bool Store::contains(Collection collection, const std::string& key) const {
  return tables_[collection].entries.contains(key);
}

void Store::mark(Collection collection) {
  for (auto& [key, entry] : tables_[collection].entries) entry.marked = true;
}

bool Store::sweep(Collection collection) {
  return std::erase_if(tables_[collection].entries, [](const auto& entry) { return entry.second.marked; }) > 0 &&
         changed(collection);
}

bool Store::put_provisional(Collection collection, const model::Value& object) {
  const std::string key = key_of(collection, object);
  if (contains(collection, key)) return false;
  const bool differs = put(collection, object);
  tables_[collection].entries.at(key).provisional = true;
  return differs;
}

bool Store::drop_provisional(Collection collection, const std::string& key) {
  const auto& entries = tables_[collection].entries;
  const auto found = entries.find(key);
  return found != entries.end() && found->second.provisional && erase(collection, key);
}

bool Store::set_known(Collection collection, bool known) {
  if (std::exchange(tables_[collection].known, known) == known) return false;
  changed(collection);
  return true;
}

}  // namespace usher::cluster
