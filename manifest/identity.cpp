#include "manifest/identity.h"

#include <fmt/core.h>

#include <iterator>

#include "workload/workload.h"

namespace usher::manifest {

std::string object_identity(const Value& object) {
  const std::string_view namespace_name = object.at("metadata.namespace").text();
  return fmt::format("{} {}{}{}", object["kind"].text(), namespace_name, namespace_name.empty() ? "" : "/",
                     name_in(object["metadata"]));
}

std::string field_identity(const FieldPath& path, const Value& object) {
  std::string text;
  const Value* node = &object;
  for (const FieldPath::Step& step : path.steps()) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      node = &(*node)[*key];
      const bool is_plain = key->find_first_of("./") == std::string::npos;
      text += is_plain ? fmt::format("{}{}", text.empty() ? "" : ".", *key) : fmt::format("[{}]", *key);
      continue;
    }
    const std::size_t index = std::get<std::size_t>(step);
    const bool has_item = node->is_array() && index < node->size();
    node = has_item ? &*std::next(node->items().begin(), static_cast<std::ptrdiff_t>(index)) : &Value::absent();
    const std::string_view name = (*node)[(*node)["groupName"].exists() ? "groupName" : "name"].text();
    text += name.empty() ? fmt::format("[{}]", index) : fmt::format("[name={}]", name);
  }
  return text;
}

}  // namespace usher::manifest
