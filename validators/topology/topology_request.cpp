#include "validators/topology/topology_request.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/keys.h"
#include "base/names.h"
#include "base/text.h"
#include "validators/json_annotation.h"

namespace usher::validators {
namespace {

void read_constraints(TopologyRequest& request) {
  const EmbeddedJson json = read_embedded_json(request.constraints->string());
  const Value& list = json.document.root();
  request.constraints_readable = list.is_array();
  for (const Value& item : list.items()) {
    const Value& level = go_field(item, "topology");
    const Value& size = go_field(item, "size");
    if (!item.is_object() || (level.is_set() && !level.is_string()) || (size.is_set() && !size.integer())) {
      request.constraints_readable = false;
      request.layers.clear();
      return;
    }
    request.layers.push_back(
        {std::string(level.text()), parse_size(size.text()), request.constraints, request.constraints});
  }
}

bool is_sound(const TopologyRequest& request) {
  const std::array modes{request.required, request.preferred, request.unconstrained};
  if (std::ranges::count(modes, nullptr) < 2) return false;
  if (request.level() != nullptr && !label_key_error(request.level()->string()).empty()) return false;
  const bool names_slices =
      request.slice_level != nullptr || request.slice_size != nullptr || request.constraints != nullptr;
  if (names_slices == request.layers.empty() || request.layers.size() > 3) return false;
  if (request.unconstrained != nullptr) {
    const std::optional<bool> flag = parse_flag(request.unconstrained->string());
    if (!flag || (!*flag && !names_slices)) return false;
  }
  return std::ranges::all_of(
      request.layers, [](const SliceLayer& layer) { return layer.size && label_key_error(layer.level).empty(); });
}

}  // namespace

const Value* TopologyRequest::asked() const {
  for (const Value* field : {required, preferred, unconstrained, slice_level, constraints}) {
    if (field != nullptr) return field;
  }
  return nullptr;
}

std::vector<std::pair<std::string_view, const Value*>> TopologyRequest::levels() const {
  std::vector<std::pair<std::string_view, const Value*>> named;
  named.reserve(1 + layers.size());
  if (level() != nullptr) named.emplace_back(level()->text(), level());
  for (const SliceLayer& layer : layers) named.emplace_back(layer.level, layer.level_field);
  return named;
}

scheduling::TopologyDemand TopologyRequest::demand() const {
  scheduling::TopologyDemand demand{
      .is_asked = asked() != nullptr, .is_clear = sound, .level_is_required = required != nullptr};
  if (level() != nullptr) demand.level = level()->text();
  for (const SliceLayer& layer : layers) demand.slices.push_back({layer.level, layer.size.value_or(1)});
  if (group != nullptr) demand.group = group->text();
  return demand;
}

TopologyRequest read_topology_request(const PodSet& pods) {
  const auto field = [&](std::string_view key) {
    const Value& node = pods.metadata.annotations[key];
    return node.is_set() ? &node : nullptr;
  };
  TopologyRequest request{.required = field(keys::kRequiredTopology),
                          .preferred = field(keys::kPreferredTopology),
                          .unconstrained = field(keys::kUnconstrainedTopology),
                          .slice_level = field(keys::kSliceTopology),
                          .slice_size = field(keys::kSliceSize),
                          .constraints = field(keys::kSliceConstraints),
                          .group = field(keys::kPodSetGroup)};
  if (request.constraints != nullptr) {
    read_constraints(request);
  } else if (request.slice_level != nullptr && request.slice_size != nullptr) {
    request.layers.push_back({std::string(request.slice_level->text()), parse_size(request.slice_size->text()),
                              request.slice_level, request.slice_size});
  }
  request.sound = is_sound(request);
  return request;
}

std::int64_t natural_slice(const PodSet& pods) {
  const std::int64_t count = std::max<std::int64_t>(pods.count.value_or(1), 1);
  const std::int64_t replicas = (*pods.role)["replicas"].integer().value_or(1);
  return replicas > 1 && replicas < count ? count / replicas : count;
}

std::optional<bool> parse_flag(std::string_view text) {
  if (contains(std::array{"true", "1", "t", "T", "True", "TRUE"}, text)) return true;
  if (contains(std::array{"false", "0", "f", "F", "False", "FALSE"}, text)) return false;
  return std::nullopt;
}

std::optional<std::int64_t> parse_size(std::string_view text) {
  const std::optional<std::int64_t> size = parse_integer(text);
  return size >= 1 && size <= std::numeric_limits<std::int32_t>::max() ? size : std::nullopt;
}

}  // namespace usher::validators
