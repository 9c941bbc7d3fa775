#include "base/json.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"

namespace usher::validators {
namespace {

void check_not_a_string(const Subject& subject, Report& report) {
  for_each_string_map(subject, [&](const Value& map) {
    for (const Value& entry : map.members()) {
      if (entry.is_string() || !entry.is_set()) continue;
      const bool nested = entry.is_array() || entry.is_object();
      const bool quotable = !nested || map.key() == "annotations";
      std::string hint = "a value is one string: if entries slid under this one, indent them level with it";
      if (!nested) {
        // By now `yes` has become true and 0755 has become 493; only the file knows what was written.
        hint = "put the value in quotes, spelt as you meant it:\n" + entry_line(entry.key(), entry.text());
      } else if (quotable) {
        hint += fmt::format("; if it is JSON, quote it:\n{}: '{}'", printable(entry.key()),
                            printable(shorten(to_json(entry), 200)));
      }
      report.error(
          entry,
          fmt::format("the {} {} is {}, and must be a string", entry_noun(map), quote(entry.key()), type_noun(entry)),
          hint);
      if (quotable) report.remedy("put the value in quotes, spelt as you meant it").quote(entry).sure();
    }
  });
}

}  // namespace

extern constinit const Rule kNotAStringRule{
    .id = "structure/not-a-string",
    .judges = Judges::kAnyObject,
    .precedes_validation = true,
    .is_about_form = true,
    .summary = "A label, annotation or nodeSelector value is a number, boolean, map or list.",
    .explanation =
        "kubectl reads YAML 1.1, in which `yes`, `on`, `1e3` and `0x1F` are no strings unless they are "
        "quoted. The webhook refuses such a value and does not patch it, since `yes` arrives as `true`.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
-    prometheus.io/port: 8080
+    prometheus.io/port: "8080"
)"},
    .check = check_not_a_string,
};

}  // namespace usher::validators
