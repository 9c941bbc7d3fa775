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
#include "cluster/cut_down.h"
#include "cluster/files.h"
#include "document/layout.h"
#include "inspect/live/reading.h"

namespace usher::cli {
namespace {

struct SnapshotOptions {
  Inputs inputs;
  std::string output;
};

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
      "apiVersion: {}\nkind: {}\nunknown: [{}]\nread: [{}]\nreadIn: {{{}}}\n",
      cluster::kSnapshotApiVersion, cluster::kSnapshotKind, fmt::join(unknown, ", "), fmt::join(read, ", "),
      fmt::join(read_in, ", "));
}

std::string take_snapshot(cluster::Reader& reader, const std::string& namespace_name, std::vector<cluster::Gap>& gaps) {
  const inspect::live::Progress progress(reader);
  std::map<const Collection*, std::string> documents;
  const auto add = [&](const Collection& collection, const Value* object) {
    std::string& text = documents[&collection];
    object == nullptr ? text.clear() : void(text += snapshot_document(collection, *object));
  };
  reader.read_store(gaps, {.namespaces = {namespace_name}, .prefers_all = true}, add);
  std::string text = snapshot_header(gaps);
  for (const Collection* collection : cluster::collections()) {
    const auto gap = std::ranges::find(gaps, collection->name, &cluster::Gap::resource);
    if (gap == gaps.end() || !gap->read_in.empty()) text += std::exchange(documents[collection], {});
  }
  return text;
}

void run_snapshot(const SnapshotOptions& options) {
  cluster::Reader reader(options.inputs.cluster);
  std::vector<cluster::Gap> gaps;
  const std::string text = take_snapshot(reader, namespace_of(options.inputs), gaps);
  inspect::live::print_gaps(gaps);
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
  options->inputs.cluster.live = true;
  add_namespace_flag(*command, options->inputs);
  add_connection_flags(*command, options->inputs);
  command->callback([options] { run_snapshot(*options); });
}

}  // namespace usher::cli
