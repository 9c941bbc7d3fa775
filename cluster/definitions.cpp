#include "cluster/definitions.h"

#include <algorithm>

#include "cluster/collections.h"
#include "schema/rows.h"
#include "view/kueue.h"
#include "workload/kinds.h"

namespace usher::cluster {

bool defines_judged_kind(std::string_view name) {
  const std::string_view resource = name.substr(0, name.find('.'));
  const std::string_view group = name.substr(std::min(resource.size() + 1, name.size()));
  if (group == kKueueGroup) return std::ranges::count(collections(), resource, &Collection::resource) > 0;
  return std::ranges::any_of(built_in_kinds(),
                             [&](const Kind& kind) { return kind.resource == resource && kind.group == group; });
}

void add_definition_spec(Document& out, Value& root, const Value& definition) {
  const bool is_judged = defines_judged_kind(definition.at("metadata.name").text());
  Value& spec = out.add(&root, "spec", Type::kObject);
  const auto add_text = [&](Value& parent, std::string_view key, std::string_view text) {
    out.add(&parent, key, Type::kString, out.keep(text));
  };
  add_text(spec, "group", definition.at("spec.group").text());
  add_text(out.add(&spec, "names", Type::kObject), "kind", definition.at("spec.names.kind").text());

  schema::Rows rows;
  Value& versions = out.add(&spec, "versions", Type::kArray);
  for (const Value& version : definition.at("spec.versions").items()) {
    Value& kept = out.add(&versions, {}, Type::kObject);
    add_text(kept, "name", version["name"].text());
    out.add(&kept, "served", Type::kBoolean, version["served"].text() == "false" ? "false" : "true");
    const Value& schema = version.at("schema.openAPIV3Schema");
    if (!schema.is_object()) continue;
    if (is_judged) {
      add_text(kept, "type", rows.add_root(schema));
    } else if (schema::describes_no_pods(schema)) {
      // A policy may declare this kind. Its pods are then in a part that the API server does not check.
      add_text(kept, "type", "any");
    }
  }
  Value& types = out.add(&spec, "types", Type::kArray);
  for (const std::string& row : rows.all()) add_text(types, {}, row);
}

}  // namespace usher::cluster
