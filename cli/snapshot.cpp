#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/live/reading.h"
#include "cluster/cut_down.h"
#include "cluster/files.h"
#include "manifest/text/layout.h"

namespace usher::cli {
namespace {

using cluster::Collection;

struct SnapshotOptions {
  Inputs inputs;
  std::string output;
};

// yaml-cpp would leave "true" and "1e3" bare.
void emit_string(YAML::Emitter& out, std::string_view text) {
  if (!manifest::needs_no_quotes(text)) out << YAML::DoubleQuoted;
  out << std::string(text);
}

void emit_node(YAML::Emitter& out, const model::Value& node) {
  if (node.is_object() || node.is_array()) {
    if (node.size() == 0) out << YAML::Flow;
    out << (node.is_object() ? YAML::BeginMap : YAML::BeginSeq);
    for (const model::Value& child : node.is_object() ? node.members() : node.items()) {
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

std::string snapshot_document(Collection collection, const model::Value& object) {
  YAML::Emitter out;
  out << YAML::BeginMap << "apiVersion";
  if (collection == Collection::kKueueConfig) {
    out << fmt::format("{}/v1beta2", cluster::kKueueConfigGroup) << "kind" << "Configuration";
  } else {
    out << std::string(object["apiVersion"].string()) << "kind" << std::string(cluster::info(collection).kind);
  }
  const model::Document kept = cluster::cut_down(collection, object);
  for (const model::Value& field : kept.root().members()) {
    emit_string(out, field.key());
    emit_node(out, field);
  }
  out << YAML::EndMap;
  return fmt::format("---\n{}\n", out.c_str());
}

std::string take_snapshot(cluster::Reader& reader, std::vector<cluster::Gap>& gaps) {
  const live::Progress progress(reader);
  cluster::PerCollection<std::string> documents;
  cluster::Store config_maps;
  for (const cluster::CollectionInfo& collection : cluster::collections()) {
    std::string& text = documents[collection.id];
    const auto add = [&](const model::Value& object) {
      text += snapshot_document(collection.id, object);
      if (collection.kind == "ConfigMap") config_maps.put(collection.id, object);
    };
    const std::optional<cluster::Gap> gap = reader.list(collection.id, [&] { text.clear(); }, add);
    config_maps.set_known(collection.id, !gap);
    if (gap) gaps.push_back(*gap);
  }
  if (const std::optional<cluster::Gap> gap = cluster::yunikorn_gap(config_maps)) gaps.push_back(*gap);

  std::vector<std::string_view> unknown;
  std::string objects;
  for (const cluster::CollectionInfo& collection : cluster::collections()) {
    if (std::ranges::find(gaps, collection.name, &cluster::Gap::resource) == gaps.end()) {
      objects += std::exchange(documents[collection.id], {});
    } else {
      unknown.push_back(collection.name);
    }
  }
  return fmt::format(
      "# Written by `usher snapshot`, for `usher check --cluster`. The rules that need what is unknown are silent.\n"
      "apiVersion: {}\nkind: {}\nunknown: [{}]\n{}",
      cluster::kSnapshotApiVersion, cluster::kSnapshotKind, fmt::join(unknown, ", "), objects);
}

void run_snapshot(const SnapshotOptions& options) {
  cluster::Reader reader(options.inputs.cluster);
  std::vector<cluster::Gap> gaps;
  const std::string text = take_snapshot(reader, gaps);
  live::print_gaps(gaps);
  if (gaps.size() == cluster::kCollectionCount) throw std::runtime_error("nothing could be read");
  if (options.output.empty() || options.output == "-") {
    fmt::print("{}", text);
  } else if (std::ofstream file(options.output, std::ios::binary); !(file << text << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + options.output);
  }
}

}  // namespace

void add_snapshot(CLI::App& app, Exit& /*exit*/) {
  const auto options = std::make_shared<SnapshotOptions>();
  CLI::App* command = app.add_subcommand("snapshot", "Write what the rules read of the cluster, for --cluster");
  command->footer("Example:\n  usher snapshot -o cluster.yaml\n  usher check --cluster cluster.yaml train.yaml");
  command->add_option("-o,--output", options->output, "In place of standard output; left alone if reading fails")
      ->type_name("FILE");
  add_connection_flags(*command, options->inputs);
  command->callback([options] { run_snapshot(*options); });
}

}  // namespace usher::cli
