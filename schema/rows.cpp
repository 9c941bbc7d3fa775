#include "schema/rows.h"

#include <fmt/core.h>

#include <algorithm>

namespace usher::schema {
namespace {

bool fits_notation(std::string_view word) {
  return !word.empty() && word.find_first_of(" =!|[{*") == std::string_view::npos;
}

std::string string_type(const Value& schema) {
  std::string choices;
  for (const Value& choice : schema["enum"].items()) {
    if (choice.text().empty()) continue;
    if (!fits_notation(choice.text())) return "s";
    choices.append(choice.text()).append("|");
  }
  return choices.empty() ? "s" : choices;
}

}  // namespace

std::string Rows::add(const Value& schema, bool is_root) {
  // A quantity is known by the suffixes in its pattern.
  if (schema["x-kubernetes-int-or-string"].is_true()) {
    return schema["pattern"].text().find("KMGTPE") != std::string_view::npos ? "q" : "is";
  }
  const std::string_view type = schema["type"].string();
  if (type == "string") return string_type(schema);
  if (type == "integer" || type == "number" || type == "boolean") return {type.front()};
  if (type == "array") return "[" + add(schema["items"]);
  if (schema["additionalProperties"].is_object()) return "{" + add(schema["additionalProperties"]);
  return type == "object" ? add_object(schema, is_root) : "any";
}

std::string Rows::add_object(const Value& schema, bool is_root) {
  bool is_open = schema["x-kubernetes-preserve-unknown-fields"].is_true() || schema["additionalProperties"].is_true();
  if (is_open && !is_root && schema["properties"].size() == 0) return "any";

  std::map<std::string_view, std::string> types;
  // The API server reads these by itself. No rule looks at a status.
  if (is_root || schema["x-kubernetes-embedded-resource"].is_true()) {
    types = {{"apiVersion", "s"}, {"kind", "s"}, {"metadata", "ObjectMeta"}, {"status", "any"}};
  }
  for (const Value& field : schema["properties"].members()) {
    if (!fits_notation(field.key())) {
      is_open = true;
    } else if (!types.contains(field.key())) {
      types[field.key()] = add(field);
    }
  }
  const std::vector<std::string> required = strings_of(schema["required"]);
  std::string row = is_open ? "*=any" : "";
  for (const auto& [name, type] : types) {
    const bool is_required = contains(required, name) && !schema["properties"][name]["default"].exists();
    row += fmt::format("{}{}{}={}", row.empty() ? "" : " ", name, is_required ? "!" : "", type);
  }
  const auto [found, is_new] = positions_.try_emplace(row, rows_.size());
  if (is_new) rows_.push_back(row);
  return std::to_string(found->second);
}

bool describes_no_pods(const Value& schema) {
  return !schema["properties"]["containers"].exists() && std::ranges::all_of(schema.members(), describes_no_pods);
}

}  // namespace usher::schema
