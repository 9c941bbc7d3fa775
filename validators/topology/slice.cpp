#include "validators/resizing.h"
#include "validators/rule_kit.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

// The largest size up to `most` that divides `count`, as far as a short search finds.
std::int64_t dividing_size(std::int64_t count, std::int64_t most) {
  constexpr std::int64_t kMostTries = 4096;
  for (std::int64_t size = std::min(count, most); size > 1 && most - size < kMostTries; --size) {
    if (count % size == 0) return size;
  }
  return 1;
}

void check_slice_keys(const Subject& subject, const PodSet& pods, const TopologyRequest& request, Report& report) {
  if (request.constraints != nullptr) {
    for (const Value* other : {request.slice_level, request.slice_size}) {
      if (other == nullptr) continue;
      report.error(*other, fmt::format("{} cannot stand beside {}", other->key(), keys::kSliceConstraints),
                   "remove it, and write each layer of slices in the constraints");
      report.remove(*other);
    }
  } else if (request.slice_level != nullptr && request.slice_size == nullptr && !pods.unknown.metadata) {
    report.error(*request.slice_level, fmt::format("{} needs {} beside it", keys::kSliceTopology, keys::kSliceSize),
                 "add the number of pods in one slice, as in\n" +
                     entry_line(keys::kSliceSize, std::to_string(natural_slice(pods))));
    report.write({*request.slice_level->parent(), keys::kSliceSize}, std::to_string(natural_slice(pods)));
  } else if (request.slice_level == nullptr && request.slice_size != nullptr && !pods.unknown.metadata) {
    // A slice is seldom meant for one node, so the narrowest level above that is the likeliest.
    std::vector<std::string_view> levels = reachable_levels(subject);
    std::erase(levels, keys::kHostname);
    report.error(*request.slice_size, fmt::format("{} needs {} beside it", keys::kSliceSize, keys::kSliceTopology),
                 "add the level that holds one slice, as in\n" +
                     entry_line(keys::kSliceTopology, levels.empty() ? "LEVEL" : levels.back()));
    if (!levels.empty()) report.write({*request.slice_size->parent(), keys::kSliceTopology}, levels.back());
    report.remove(*request.slice_size);
  }
}

void check_layers_nest(const TopologyRequest& request, Report& report) {
  constexpr std::size_t kMostLayers = 3;
  if (!request.constraints_readable) return;
  const Value& field = *request.constraints;
  const std::vector<SliceLayer>& layers = request.layers;
  if (layers.empty() || layers.size() > kMostLayers) {
    report.error(field, fmt::format("the slice constraints have {} layers, and Kueue takes 1 to 3", layers.size()),
                 R"(write them widest first, as in [{"topology": "LEVEL", "size": 4}])");
    return;
  }
  for (auto layer = layers.begin() + 1; layer != layers.end(); ++layer) {
    const SliceLayer& outer = *(layer - 1);
    if (std::ranges::find(layers.begin(), layer, layer->level, &SliceLayer::level) != layer) {
      report.error(field, fmt::format("the slice constraints name the level {} twice", quote(layer->level)),
                   "keep one layer for each level");
    } else if (outer.size && layer->size && *outer.size % *layer->size != 0) {
      report.error(
          field, fmt::format("slices of {} pods do not divide the slices of {} above them", *layer->size, *outer.size),
          fmt::format("give the layer {} a size that divides {}, such as {}", quote(layer->level), *outer.size,
                      dividing_size(*outer.size, *layer->size)));
    }
  }
}

void check_slice_size(const Subject& subject, const PodSet& pods, const SliceLayer& layer, Report& report) {
  // A Pod may be one of a group, whose size usher does not see.
  if (!layer.size || !pods.count || subject.workload.kueue.pods_admitted_alone) return;
  const std::int64_t size = *layer.size;
  const std::int64_t count = *pods.count;
  if (size <= count && count % size == 0) return;

  const std::string name = name_pods(subject.workload, pods);
  const std::string better =
      std::to_string(natural_slice(pods) < count ? natural_slice(pods) : dividing_size(count, size));
  std::string hint = fmt::format("make the number of pods a multiple of {}, or ", size);
  if (count == 0) {
    hint += "remove the slice annotations";
  } else {
    hint += layer.size_field == layer.level_field ? "give the first layer the size " + better
                                                  : "write\n" + entry_line(keys::kSliceSize, better);
  }
  if (size > count) {
    report.error(*layer.size_field,
                 fmt::format("a slice has {}, and {} makes only {}", count_of(size, "pod"), name, count), hint);
  } else {
    report.warning(*layer.size_field,
                   fmt::format("{} makes {} pods, so slices of {} leave {} without a node", name, count, size,
                               count_of(count % size, "pod")),
                   hint);
  }
  if (layer.size_field == layer.level_field) return advise_fewer_pods(subject, pods, count - 1, report);
  if (count > 0) report.write(*layer.size_field, better);
  if (count == 0) report.remedy("remove the slice annotations").remove(*layer.size_field).remove(*layer.level_field);
}

void check_slice(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    check_slice_keys(subject, pods, request, report);
    check_layers_nest(request, report);
    if (!request.layers.empty()) check_slice_size(subject, pods, request.layers[0], report);
  }
}

}  // namespace

extern constinit const Rule kSliceRule{
    .id = "topology/slice",
    .summary = "Slice annotations are incomplete, exceed the pod count or do not nest.",
    .explanation =
        "A slice level and a slice size come as a pair, or as one to three layers in the constraints, each "
        "size dividing the one before. A size that does not divide the pod count is a warning: Kueue admits "
        "it, but the pods left over get no node.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 4
   template:
     metadata:
       annotations:
         kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
-        kueue.x-k8s.io/podset-slice-size: "8"
+        kueue.x-k8s.io/podset-slice-size: "2"
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_slice,
};

}  // namespace usher::validators
