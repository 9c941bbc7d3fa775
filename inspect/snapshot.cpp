#include "inspect/snapshot.h"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cluster/cut_down.h"
#include "cluster/files.h"
#include "cluster/parameters.h"
#include "document/layout.h"
#include "inspect/live/reading.h"
#include "view/admission_policies.h"

namespace usher::inspect {
namespace {

// yaml-cpp would leave "true" and "1e3" bare.
void emit_string(YAML::Emitter& out, std::string_view text) {
  if (!document::needs_no_quotes(text)) out << YAML::DoubleQuoted;
  out << std::string(text);
}

void emit_node(YAML::Emitter& out, const Value& node) {
  if (node.is_object() || node.is_array()) {
    if (node.size() == 0) out << YAML::Flow;
    out << (node.is_object() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Value& child : node.is_object() ? node.members() : node.items()) {
      if (node.is_object()) emit_string(out, child.key());
      emit_node(out, child);
    }
    out << (node.is_object() ? YAML::EndMap : YAML::EndSeq);
  } else if (node.is_string()) {
    emit_string(out, node.text());
  } else if (node.is_set()) {
    out << std::string(node.text());
  } else {
    out << YAML::Null;
  }
}

std::string snapshot_document(const Collection& collection, const Value& object) {
  YAML::Emitter out;
  out << YAML::BeginMap << "apiVersion";
  if (&collection == &KueueSettings::kCollection) {
    out << fmt::format("{}/v1beta2", cluster::kKueueConfigGroup) << "kind" << "Configuration";
  } else {
    out << std::string(object["apiVersion"].string()) << "kind" << std::string(collection.kind);
  }
  const Document kept = cluster::cut_down(collection, object);
  for (const Value& field : kept.root().members()) {
    emit_string(out, field.key());
    emit_node(out, field);
  }
  out << YAML::EndMap;
  return fmt::format("---\n{}\n", out.c_str());
}

std::string snapshot_parameter(const Value& object) {
  YAML::Emitter out;
  out << YAML::BeginMap << "apiVersion" << std::string(cluster::kSnapshotApiVersion);
  out << "kind" << std::string(cluster::kSnapshotParameterKind) << "object";
  emit_node(out, cluster::cut_down_parameter(object).root());
  out << YAML::EndMap;
  return fmt::format("---\n{}\n", out.c_str());
}

std::string snapshot_header(std::span<const cluster::Gap> gaps) {
  std::vector<std::string_view> read;
  std::vector<std::string_view> unknown;
  std::vector<std::string> read_in;
  for (const Collection* collection : cluster::collections()) {
    if (collection->names_only) continue;
    const auto gap = std::ranges::find(gaps, collection->name, &cluster::Gap::resource);
    (gap == gaps.end() ? read : unknown).push_back(collection->name);
    if (gap == gaps.end() || gap->read_in.empty()) continue;
    read_in.push_back(fmt::format("{}: [\"{}\"]", collection->name, fmt::join(gap->read_in, "\", \"")));
  }
  return fmt::format(
      "# Written by `usher snapshot`, for `usher check --cluster`. The rules that need what is unknown are silent.\n"
      "{}: {}\napiVersion: {}\nkind: {}\nunknown: [{}]\nread: [{}]\nreadIn: {{{}}}\n",
      cluster::kSnapshotEndKey, cluster::kSnapshotEndKind, cluster::kSnapshotApiVersion, cluster::kSnapshotKind,
      fmt::join(unknown, ", "), fmt::join(read, ", "), fmt::join(read_in, ", "));
}

}  // namespace

std::string take_snapshot(cluster::Reader& reader, const std::string& namespace_name, std::vector<cluster::Gap>& gaps) {
  const live::Progress progress(reader);
  std::map<const Collection*, std::string> documents;
  const auto add = [&](const Collection& collection, const Value* object) {
    std::string& text = documents[&collection];
    if (object == nullptr) return text.clear();
    text += &collection == &PolicyParameter::kCollection ? snapshot_parameter(*object)
                                                         : snapshot_document(collection, *object);
  };
  reader.read_store(gaps, {.namespaces = {namespace_name}, .prefers_all = true}, add);
  std::string text = snapshot_header(gaps);
  for (const Collection* collection : cluster::collections()) {
    const auto gap = std::ranges::find(gaps, collection->name, &cluster::Gap::resource);
    if (gap == gaps.end() || !gap->read_in.empty()) text += std::exchange(documents[collection], {});
  }
  text += documents[&PolicyParameter::kCollection];
  return text + fmt::format("---\napiVersion: {}\nkind: {}\n", cluster::kSnapshotApiVersion, cluster::kSnapshotEndKind);
}

}  // namespace usher::inspect
