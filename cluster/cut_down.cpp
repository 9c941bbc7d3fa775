#include "cluster/cut_down.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/text.h"
#include "cluster/definitions.h"
#include "cluster/pools/autoscaler_status.h"
#include "cluster/yunikorn_view.h"
#include "document/objects.h"
#include "kube/base64.h"
#include "kube/gunzip.h"
#include "view/custom_resource_definition.h"
#include "view/kueue.h"
#include "view/namespaces.h"

namespace usher::cluster {
namespace {

struct Field {
  std::string name;
  std::vector<Field> inner;  // of the map, or of each item of the list; none keeps all
  std::string items_type;    // keeps only the items of this `type`
};
using Fields = std::vector<Field>;

void add_field(Fields& fields, Field field) {
  const auto found = std::ranges::find(fields, field.name, &Field::name);
  if (found == fields.end()) return fields.push_back(std::move(field));
  if (field.inner.empty()) found->inner.clear();
  if (found->inner.empty()) return;
  for (Field& inner : field.inner) add_field(found->inner, std::move(inner));
}

// Reads the notation of Collection::fields, up to the end or the closing bracket.
Fields parse_fields(std::string_view& text) {
  Fields fields;
  const auto take_until = [&](std::string_view stops) {
    const std::string_view word = text.substr(0, text.find_first_of(stops));
    text.remove_prefix(word.size());
    return std::string(word);
  };
  const auto skip = [&](char mark) { return text.starts_with(mark) && (text.remove_prefix(1), true); };
  while (!text.empty() && !skip(')')) {
    if (skip(' ')) continue;
    Field field{take_until(" =()")};
    if (skip('=')) field.items_type = take_until("(");
    if (skip('(')) field.inner = parse_fields(text);
    add_field(fields, std::move(field));
  }
  return fields;
}

const Fields& fields_of(const Collection& collection) {
  static const auto table = [] {
    std::map<const Collection*, Fields> parsed;
    for (const Collection* each : collections()) {
      const std::string whole =
          fmt::format("metadata(name {0} labels({1}) annotations({1})) {2}",
                      each->scope == Collection::Scope::kNamespace ? "namespace" : "", Release::kKeys, each->fields);
      std::string_view rest = whole;
      parsed[each] = parse_fields(rest);
    }
    return parsed;
  }();
  return table.at(&collection);
}

// The copy's keys point into `fields`.
void copy_fields(Document& out, Value& target, const Value& source, std::span<const Field> fields) {
  for (const Field& field : fields) {
    const Value& value = source[field.name];
    if (!value.is_set()) continue;
    if (field.inner.empty()) {
      out.copy(&target, field.name, value);
    } else if (value.is_array()) {
      Value& list = out.add(&target, field.name, Type::kArray);
      for (const Value& item : value.items()) {
        if (!field.items_type.empty() && item["type"].string() != field.items_type) continue;
        copy_fields(out, out.add(&list, {}, Type::kObject), item, field.inner);
      }
    } else if (std::ranges::any_of(field.inner, [&](const Field& inner) { return value[inner.name].is_set(); })) {
      copy_fields(out, out.add(&target, field.name, Type::kObject), value, field.inner);
    }
  }
}

Value& copy_object(Document& out, const Collection& collection, const Value& object) {
  Value& root = out.add(nullptr, {}, Type::kObject);
  copy_fields(out, root, object, fields_of(collection));
  return root;
}

void copy_yunikorn_data(Document& out, Value& root, const Value& config_map) {
  std::map<std::string_view, std::string> entries;
  for (const Value& entry : config_map["data"].members()) {
    if (yunikorn_reads(entry.key())) entries[entry.key()] = entry.text();
  }
  for (const Value& entry : config_map["binaryData"].members()) {
    const std::string_view key = entry.key().substr(0, entry.key().rfind('.'));
    if (lower(entry.key().substr(key.size())) != ".gz" || !yunikorn_reads(key)) continue;
    try {
      entries[key] = kube::gunzip(kube::decode_base64(entry.string()), std::size_t{16} << 20U);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot read {} of ConfigMap {}: {}", quote(entry.key()),
                                           config_map.at("metadata.name").string(), error.what()));
    }
  }
  Value& data = out.add(&root, "data", Type::kObject);
  for (const auto& [key, text] : entries) out.add(&data, out.keep(key), Type::kString, out.keep(text));
}

void copy_kueue_config(Document& out, const Value& config_map) {
  const std::string place = fmt::format("{} of ConfigMap {}", kKueueConfigKey, config_map.at("metadata.name").string());
  document::for_each_object(config_map["data"][kKueueConfigKey].string(), place, [&](const Value& configuration) {
    if (!out.root().exists()) copy_object(out, KueueSettings::kCollection, configuration);
  });
  if (!out.root().exists()) throw std::runtime_error(fmt::format("{} is absent or empty", place));
}

void copy_definition(Document& out, const Value& definition) {
  Value& root = out.add(nullptr, {}, Type::kObject);
  copy_fields(out, root, definition, std::span(fields_of(CustomResourceDefinition::kCollection)).first(1));
  add_definition_spec(out, root, definition);
}

}  // namespace

Document cut_down(const Collection& collection, const Value& object) {
  Document out;
  if (&collection == &CustomResourceDefinition::kCollection && !object.at("spec.types").exists()) {
    copy_definition(out, object);
  } else if (&collection == &AutoscalerStatus::kCollection) {
    Value& data = out.add(&copy_object(out, collection, object), "data", Type::kObject);
    out.add(&data, "status", Type::kString, out.keep(lasting_part_of_status(object.at("data.status").text())));
  } else if (&collection != &KueueSettings::kCollection) {
    Value& root = copy_object(out, collection, object);
    if (collection.scope == Collection::Scope::kOneObject) copy_yunikorn_data(out, root, object);
  } else if (object["kind"].string() == "Configuration") {
    copy_object(out, collection, object);
  } else {
    copy_kueue_config(out, object);
  }
  return out;
}

}  // namespace usher::cluster
