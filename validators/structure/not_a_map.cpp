#include "base/names.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"

namespace usher::validators {
namespace {

// The first entry of a list or of "key=value" text, as it should be written.
std::string first_entry(const Value& map) {
  const Value& first = map.items().begin() == map.items().end() ? map : *map.items().begin();
  if (first.is_object() && first.size() > 0) {
    return entry_line(first.members().begin()->key(), first.members().begin()->text());
  }
  const std::string_view text = first.text().substr(0, first.text().find(','));
  const std::size_t divide = text.find_first_of("=:");
  if (divide == std::string_view::npos || !annotation_key_error(trim(text.substr(0, divide))).empty())
    return entry_line("KEY", "VALUE");
  return entry_line(trim(text.substr(0, divide)), trim(text.substr(divide + 1)));
}

void check_not_a_map(const Subject& subject, Report& report) {
  for_each_string_map(subject, [&](const Value& map) {
    if (map.is_object()) return;
    report.error(
        map, fmt::format("{} is {}, and must be a map", map.key(), type_noun(map)),
        fmt::format("write each entry on a line of its own, without a dash:\n{}:\n  {}", map.key(), first_entry(map)));
    if (!map.is_string() && !map.is_array()) return;
    report.remedy("write each entry on a line of its own, without a dash").make_map(map, {}).sure();
  });
}

}  // namespace

extern constinit const Rule kNotAMapRule{
    .id = "structure/not-a-map",
    .judges = Judges::kAnyObject,
    .precedes_validation = true,
    .is_about_form = true,
    .summary = "`annotations`, `labels` or `nodeSelector` is a string or a list.",
    .explanation =
        "All three are maps from strings to strings. `key=value` as on a command line is one string, and "
        "dashes as under `env` make a list. Null counts as an empty map.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
-  nodeSelector: kubernetes.io/arch=amd64
+  nodeSelector:
+    kubernetes.io/arch: amd64
)"},
    .check = check_not_a_map,
};

}  // namespace usher::validators
