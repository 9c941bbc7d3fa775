#include "cluster/pools/autoscaler_status.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "diagnostic/remedy_builder.h"
#include "document/objects.h"

namespace usher::cluster {
namespace {

using NodeGroups = std::optional<std::vector<NodeGroup>>;

NodeGroups groups_in_yaml(std::string_view status) {
  NodeGroups groups;
  try {
    document::for_each_object(status, "status", [&](const Value& root) {
      // While the autoscaler starts, it lists no group.
      if (!root["nodeGroups"].is_array() && root["autoscalerStatus"].text() != "Running") return;
      groups.emplace();
      for (const Value& group : root["nodeGroups"].items()) {
        groups->push_back(NodeGroup::named(std::string(group["name"].text()),
                                           group.at("health.nodeCounts.registered.ready").integer().value_or(0),
                                           group.at("health.maxSize").integer().value_or(0)));
      }
    });
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return groups;
}

std::int64_t number_after(std::string_view line, std::string_view word) {
  const std::size_t at = line.find(word);
  const std::string_view rest = at == std::string_view::npos ? "" : line.substr(at + word.size());
  return parse_integer(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0);
}

// Before 1.30, each group had a line "Name: ...", and a line "Health: Healthy (ready=2 ... maxSize=4))".
NodeGroups groups_in_prose(std::string_view status) {
  std::vector<NodeGroup> groups;
  std::string_view name;
  for (const std::string_view line : split(status, '\n')) {
    const std::string_view text = trim(line);
    if (text.starts_with("Name:")) name = trim(text.substr(text.find(':') + 1));
    if (text.starts_with("Health:") && !name.empty())
      groups.push_back(
          NodeGroup::named(std::string(name), number_after(text, "(ready="), number_after(text, "maxSize=")));
  }
  return groups.empty() ? std::nullopt : NodeGroups(std::move(groups));
}

}  // namespace

AutoscalerStatus AutoscalerStatus::read(const Value& config_map) {
  return {groups_in_yaml(config_map.at("data.status").text())};
}

std::string lasting_part_of_status(std::string_view status) {
  NodeGroups groups =
      status.starts_with("Cluster-autoscaler status at") ? groups_in_prose(status) : groups_in_yaml(status);
  if (!groups) return {};
  std::ranges::sort(*groups, {}, &NodeGroup::name);
  std::vector<std::string> items;
  for (const NodeGroup& group : *groups) {
    items.push_back(fmt::format("{{name: {}, health: {{nodeCounts: {{registered: {{ready: {}}}}}, maxSize: {}}}}}",
                                json_string(group.name), group.existing, group.most));
  }
  return fmt::format("nodeGroups: [{}]", fmt::join(items, ", "));
}

}  // namespace usher::cluster
