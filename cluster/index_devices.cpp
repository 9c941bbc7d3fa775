#include "cluster/index_devices.h"

#include <algorithm>
#include <unordered_set>

#include "cluster/resource_slice.h"

namespace usher::cluster {
namespace {

using Batch = ResourceSlice::Batch;

struct CurrentSlice {
  const ResourceSlice* slice = nullptr;
  bool pool_is_incomplete = false;
};

// Only the highest generation of a pool counts.
std::vector<CurrentSlice> current_slices(const ClusterView& view) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const ResourceSlice*>> pools;
  for (const auto& [name, slice] : view.get<ResourceSlice>().all()) {
    std::vector<const ResourceSlice*>& pool = pools[{slice->driver, slice->pool}];
    if (!pool.empty() && pool.front()->generation < slice->generation) pool.clear();
    if (pool.empty() || pool.front()->generation == slice->generation) pool.push_back(slice);
  }
  std::vector<CurrentSlice> current;
  for (const auto& [name, pool] : pools) {
    for (const ResourceSlice* slice : pool) current.push_back({slice, std::ssize(pool) < slice->slices_in_pool});
  }
  return current;
}

// How many values each trait has, counted no further than `most`.
std::unordered_map<std::string_view, std::size_t> count_values(std::span<const CurrentSlice> slices, std::size_t most) {
  std::unordered_map<std::string_view, std::unordered_set<std::string_view>> values;
  const auto note = [&](std::string_view name, std::string_view value) {
    if (auto& seen = values[name]; seen.size() < most) seen.insert(value);
  };
  for (const auto& [slice, is_incomplete] : slices) {
    unpack_traits(*slice->common_traits, note);
    for (const Batch& batch : slice->batches) {
      for (const std::string& own : batch.own_traits) unpack_traits(own, note);
    }
  }
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const auto& [name, seen] : values) counts.emplace(name, seen.size());
  return counts;
}

// Puts the devices into sorts and the nodes into groups.
class DeviceSorter {
 public:
  // A trait with more than `most_values` is opaque.
  DeviceSorter(const NodeIndex* nodes, const std::unordered_map<std::string_view, std::size_t>& value_counts,
               std::size_t most_values)
      : nodes_(nodes),
        value_counts_(value_counts),
        most_values_(most_values),
        shelves_(nodes != nullptr ? nodes->node_count : 1) {}

  std::size_t sort_count() const { return sorts_.size(); }

  void add(const CurrentSlice& current, const Batch& batch) {
    const bool is_on_one_node = !batch.reach.node_name.empty();
    // Without the nodes, any of them may reach a device that names none.
    const bool is_on_all = !is_on_one_node && (nodes_ == nullptr || batch.reach.labels.empty());
    const std::vector<NodeNumber> reached = is_on_all ? std::vector<NodeNumber>() : nodes_reached(batch.reach);
    if (reached.empty() && !is_on_all) return;
    Shelf part{.may_have_more = current.pool_is_incomplete};
    for (const std::string& own : batch.own_traits)
      ++part.counts[sort_of(*current.slice, batch, own, is_on_one_node ? &shelves_[reached.front()] : nullptr)];
    if (is_on_all) everywhere_.take(part);
    for (const NodeNumber node : reached) shelves_[node].take(part);
  }

  std::shared_ptr<const DeviceIndex> finish(ByName<DeviceClass> classes) && {
    std::map<std::pair<std::vector<DeviceIndex::Stock>, bool>, PackedNodes> alike;
    for (NodeNumber node = 0; node < shelves_.size(); ++node) {
      Shelf& shelf = shelves_[node];
      shelf.take(everywhere_);
      std::vector<DeviceIndex::Stock> stock;
      stock.reserve(shelf.counts.size());
      for (const auto& [sort, count] : shelf.counts) stock.push_back({sort, count});
      PackedNodes& group = alike[{std::move(stock), shelf.may_have_more}];
      if (nodes_ != nullptr) group.add(node);
    }
    std::vector<DeviceIndex::Group> groups;
    groups.reserve(alike.size());
    for (auto& [devices, nodes] : alike) groups.push_back({std::move(nodes), devices.first, devices.second});
    return std::make_shared<DeviceIndex>(nodes_ != nullptr ? nodes_->node_count : 0, std::move(sorts_),
                                         std::move(groups), std::move(classes));
  }

 private:
  // The devices that one node reaches.
  struct Shelf {
    std::map<std::uint32_t, std::int64_t> counts;  // by sort
    bool may_have_more = false;
    std::vector<std::string_view> opaque_values;

    void take(const Shelf& other) {
      for (const auto& [sort, count] : other.counts) counts[sort] += count;
      may_have_more = may_have_more || other.may_have_more;
    }
    std::string number_of(std::string_view value) {
      const auto position = std::ranges::find(opaque_values, value) - opaque_values.begin();
      if (position == std::ssize(opaque_values)) opaque_values.push_back(value);
      return std::to_string(position);
    }
  };

  std::vector<NodeNumber> nodes_reached(const ResourceSlice::Reach& reach) {
    if (nodes_ == nullptr) {
      const auto [entry, is_new] = numbers_.try_emplace(reach.node_name, static_cast<NodeNumber>(shelves_.size()));
      if (is_new) shelves_.emplace_back();
      return {entry->second};
    }
    const PackedNodes* among =
        reach.node_name.empty() ? &nodes_->every_node : find(nodes_->names.values, reach.node_name);
    if (among == nullptr) return {};
    NodeSet selected = reach.labels.empty() ? nodes_->all() : NodeSet(nodes_->node_count);
    for (std::size_t term = 0; term < reach.labels.size(); ++term) {
      NodeSet meeting = nodes_->all();
      for (const Requirement& one : reach.labels[term]) nodes_->keep_matching(meeting, one);
      for (const Requirement& one : reach.fields[term]) nodes_->keep_named(meeting, one);
      selected.add(meeting);
    }
    std::vector<NodeNumber> reached;
    selected.visit_in(*among, [&](NodeNumber node) { return reached.push_back(node), true; });
    return reached;
  }

  // `node` is null for a device that several nodes reach.
  std::uint32_t sort_of(const ResourceSlice& slice, const Batch& batch, std::string_view own, Shelf* node) {
    const auto visit_traits = [&](const auto& visit) {
      for (const std::string_view packed : {std::string_view(*slice.common_traits), own}) {
        unpack_traits(packed, [&](std::string_view name, std::string_view value) {
          if (name[0] == static_cast<char>(DeviceTrait::Kind::kOther)) return visit(name, "", true);
          if (value_counts_.at(name) <= most_values_) return visit(name, value, false);
          // A value that no other device has would only make more sorts.
          const auto has_it = [&](const std::string& other) { return other.find(value) != std::string::npos; };
          const bool is_shared = packed.data() != own.data() || std::ranges::count_if(batch.own_traits, has_it) > 1;
          visit(name, node != nullptr && is_shared ? node->number_of(value) : "", true);
        });
      }
    };
    key_ = slice.driver + (node != nullptr ? " one" : " many") + (batch.serves_many_claims ? " shared" : "");
    for (const Taint& taint : batch.taints)
      key_.append(1, '\0').append(taint.key + '=' + taint.value + ':' + taint.effect);
    visit_traits([&](std::string_view name, std::string_view value, bool) {
      key_.append(1, '\0').append(name).append(1, '\0').append(value);
    });
    const auto [entry, is_new] = sort_numbers_.try_emplace(key_, static_cast<std::uint32_t>(sorts_.size()));
    if (!is_new) return entry->second;

    DeviceSort sort{slice.driver, {}, batch.taints, node != nullptr, batch.serves_many_claims};
    visit_traits([&](std::string_view name, std::string_view value, bool is_opaque) {
      // A name without a domain is in the driver's.
      const std::string domain = name.find('/') == std::string_view::npos ? slice.driver + '/' : "";
      sort.traits.push_back({static_cast<DeviceTrait::Kind>(name[0]), domain + std::string(name.substr(1)),
                             std::string(value), is_opaque});
    });
    std::ranges::sort(sort.traits, {}, &DeviceTrait::name);
    sorts_.push_back(std::move(sort));
    return entry->second;
  }

  const NodeIndex* nodes_;
  const std::unordered_map<std::string_view, std::size_t>& value_counts_;
  std::size_t most_values_;
  std::vector<Shelf> shelves_;  // by node
  Shelf everywhere_;
  ByName<NodeNumber> numbers_;  // of the nodes that slices name, where there is no index of nodes
  std::vector<DeviceSort> sorts_;
  ByName<std::uint32_t> sort_numbers_;
  std::string key_;
};

}  // namespace

std::shared_ptr<const DeviceIndex> index_devices(const ClusterView& view) {
  constexpr std::size_t kMostValues = 256;
  constexpr std::size_t kMostSorts = 1024;
  if (!view.get<ResourceSlice>() || !view.get<DeviceClass>()) return nullptr;
  ByName<DeviceClass> classes;
  for (const auto& [name, device_class] : view.get<DeviceClass>().all()) classes.emplace(name, *device_class);
  const std::vector<CurrentSlice> slices = current_slices(view);
  const auto value_counts = count_values(slices, kMostValues + 1);
  // Each round makes more traits opaque, until the sorts are few enough.
  for (std::size_t most_values = kMostValues; most_values > 1; most_values /= 4) {
    DeviceSorter sorter(view.nodes.get(), value_counts, most_values);
    for (auto current = slices.begin(); current != slices.end() && sorter.sort_count() <= kMostSorts; ++current) {
      for (const Batch& batch : current->slice->batches) sorter.add(*current, batch);
    }
    if (sorter.sort_count() <= kMostSorts) return std::move(sorter).finish(std::move(classes));
  }
  return nullptr;
}

}  // namespace usher::cluster
