#include "cluster/resource_slice.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/intern.h"
#include "base/value.h"

namespace usher::cluster {
namespace {

// v1beta1 keeps them one level down.
const Value& fields_of_device(const Value& device) { return device["basic"].is_object() ? device["basic"] : device; }

// Each is packed already.
std::vector<std::string> traits_of(const Value& device) {
  using enum DeviceTrait::Kind;
  constexpr auto kKinds = std::to_array<std::pair<std::string_view, DeviceTrait::Kind>>(
      {{"string", kString}, {"int", kInteger}, {"bool", kBoolean}, {"version", kVersion}});
  std::vector<std::string> traits;
  const auto add = [&](DeviceTrait::Kind kind, std::string_view name, std::string_view value) {
    std::string& trait = traits.emplace_back(1, static_cast<char>(kind));
    for (const std::string_view part : {name, value}) trait.append(part.substr(0, part.find('\0'))).push_back('\0');
  };
  for (const Value& attribute : device["attributes"].members()) {
    const auto* const kind =
        std::ranges::find_if(kKinds, [&](const auto& one) { return attribute[one.first].is_set(); });
    kind == kKinds.end() ? add(kOther, attribute.key(), "")
                         : add(kind->second, attribute.key(), attribute[kind->first].text());
  }
  for (const Value& capacity : device["capacity"].members()) add(kCapacity, capacity.key(), capacity["value"].text());
  return traits;
}

ResourceSlice::Reach reach_of(const Value& holder) {
  ResourceSlice::Reach reach{std::string(holder["nodeName"].text())};
  for (const Value& term : holder.at("nodeSelector.nodeSelectorTerms").items()) {
    reach.labels.emplace_back();
    reach.fields.emplace_back();
    for (const Value& one : term["matchExpressions"].items()) reach.labels.back().push_back(read_requirement(one));
    for (const Value& one : term["matchFields"].items()) reach.fields.back().push_back(read_requirement(one));
  }
  return reach;
}

}  // namespace

ResourceSlice ResourceSlice::read(const Value& object) {
  const Value& spec = object["spec"];
  ResourceSlice slice{.driver = std::string(spec["driver"].text()),
                      .pool = std::string(spec.at("pool.name").text()),
                      .generation = spec.at("pool.generation").integer().value_or(0),
                      .slices_in_pool = spec.at("pool.resourceSliceCount").integer().value_or(0)};
  std::vector<std::vector<std::string>> traits;
  std::map<std::string, std::size_t> holders;
  for (const Value& device : spec["devices"].items()) {
    for (const std::string& trait : traits.emplace_back(traits_of(fields_of_device(device)))) ++holders[trait];
  }
  std::string common;
  for (const auto& [trait, count] : holders) common += count == traits.size() ? trait : "";
  const std::size_t hash = NameHash{}(common);
  slice.common_traits = intern(std::move(common), hash);

  for (const Value& device : spec["devices"].items()) {
    const Value& fields = fields_of_device(device);
    const bool has_own_reach = fields["nodeName"].is_set() || fields["nodeSelector"].is_set();
    Batch batch{reach_of(has_own_reach ? fields : spec), read_taints(fields["taints"]),
                fields["allowMultipleAllocations"].is_true()};
    const Batch* last = slice.batches.empty() ? nullptr : &slice.batches.back();
    if (last == nullptr || last->reach != batch.reach || last->taints != batch.taints ||
        last->serves_many_claims != batch.serves_many_claims)
      slice.batches.push_back(std::move(batch));
    std::string& own = slice.batches.back().own_traits.emplace_back();
    for (const std::string& trait : traits[device.index()]) own += holders[trait] == traits.size() ? "" : trait;
    own.shrink_to_fit();
  }
  return slice;
}

}  // namespace usher::cluster
