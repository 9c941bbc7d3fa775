#include <array>

#include "validators/json_annotation.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

struct JsonFormat {
  std::string_view key;  // may hold *
  bool (*has_shape)(const Value& value);
  std::string_view sample;
  // The pod cannot run without it. Otherwise only some agent's configuration is lost.
  bool vital = false;
};

template <bool (*Fits)(const Value&)>
bool is_list_of(const Value& value) {
  return value.is_array() && std::ranges::all_of(value.items(), Fits);
}

bool is_map(const Value& value) { return value.is_object(); }
bool is_text(const Value& value) { return value.is_string(); }
bool is_map_or_maps(const Value& value) { return value.is_object() || is_list_of<is_map>(value); }
bool is_map_of_maps(const Value& value) { return value.is_object() && std::ranges::all_of(value.members(), is_map); }
bool is_named(const Value& value) { return !go_field(value, "name").string().empty(); }

// Its reader is not public, so only what is plainly no interface is refused.
bool is_interface(const Value& value) {
  return go_field(value, "interfaceName").is_string() &&
         (go_field(value, "network").is_string() || go_field(value, "interface").is_string());
}

// A field that is missing or out of range is left to the topology rules.
bool is_slice_layer(const Value& value) {
  const Value& level = go_field(value, "topology");
  const Value& size = go_field(value, "size");
  return value.is_object() && (level.is_string() || !level.is_set()) && (size.integer() || !size.is_set());
}

bool is_task_group(const Value& value) {
  return is_named(value) && go_field(value, "minMember").integer() > 0 && go_field(value, "minResource").is_object();
}

constexpr std::string_view kMultusNetworks = "k8s.v1.cni.cncf.io/networks";

constexpr auto kJsonFormats = std::to_array<JsonFormat>({
    {keys::kSliceConstraints, is_list_of<is_slice_layer>, R"([{"topology": "LEVEL", "size": 4}])", true},
    {"networking.gke.io/interfaces", is_list_of<is_interface>, R"([{"interfaceName": "eth0", "network": "default"}])",
     true},
    {kMultusNetworks, is_list_of<is_named>, R"([{"name": "NETWORK", "interface": "net1"}])", true},
    {"yunikorn.apache.org/task-groups", is_list_of<is_task_group>,
     R"([{"name": "NAME", "minMember": 2, "minResource": {"cpu": "1"}}])"},
    {"ad.datadoghq.com/*.checks", is_map_of_maps, R"({"CHECK": {"instances": [{}]}})"},
    {"ad.datadoghq.com/*.logs", is_list_of<is_map>, R"([{"source": "SOURCE", "service": "SERVICE"}])"},
    {"ad.datadoghq.com/*.instances", is_list_of<is_map_or_maps>, R"([{"host": "%%host%%"}])"},
    {"ad.datadoghq.com/*.init_configs", is_list_of<is_map_or_maps>, "[{}]"},
    {"ad.datadoghq.com/*.check_names", is_list_of<is_text>, R"(["CHECK"])"},
    {"ad.datadoghq.com/*.tags", is_map, R"({"TAG": "VALUE"})"},
    {"ad.datadoghq.com/tags", is_map, R"({"TAG": "VALUE"})"},
});

void check_json_annotation(const Value& entry, const JsonFormat& format, Report& report) {
  const std::string_view text = entry.text();
  // Multus also takes a comma list of names.
  if (format.key == kMultusNetworks && text.find_first_of("[{\"") == std::string_view::npos) return;
  const EmbeddedJson json = read_embedded_json(text);
  const Value& value = json.document.root();
  if (json.fault.empty() && (!value.exists() || format.has_shape(value))) return;
  report.add(error_if(format.vital), entry,
             json.fault.empty() ? fmt::format("the JSON in {} has the wrong shape", quote(entry.key()))
                                : fmt::format("{} must hold JSON, but {}", quote(entry.key()), json.fault),
             fmt::format("write it in this form:\n{}: '{}'", printable(entry.key()), format.sample));
}

void check_embedded_json(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    for (const Value* annotations : {pods.metadata.annotations.node, pods.metadata.annotations.underlay}) {
      for (const Value& entry : annotations->members()) {
        const auto* format = std::ranges::find_if(kJsonFormats, [&](const JsonFormat& one) {
          return entry.key().starts_with(one.key.front()) && glob_matches(one.key, entry.key());
        });
        if (entry.is_string() && format != kJsonFormats.end()) check_json_annotation(entry, *format, report);
      }
    }
  }
}

}  // namespace

extern constinit const Rule kEmbeddedJsonRule{
    .id = "structure/embedded-json",
    .summary = "An annotation known to hold JSON does not parse, or has the wrong shape.",
    .explanation =
        "It is an error where the pod cannot then run: Multus' and GKE's networks, and Kueue's slice "
        "constraints. It is a warning for Datadog's configuration and YuniKorn's task groups.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: probe
   annotations:
-    k8s.v1.cni.cncf.io/networks: '[{"name": "fabric-a"]'
+    k8s.v1.cni.cncf.io/networks: '[{"name": "fabric-a"}]'
)"},
    .check = check_embedded_json,
};

}  // namespace usher::validators
