#include "workload/children/forecast.h"

#include <algorithm>

#include "base/json.h"
#include "cel/val.h"

namespace usher {
namespace {

bool is_container(const Forecast& forecast) { return forecast.type == Type::kObject || forecast.type == Type::kArray; }

void add_to_tree(Document& tree, Value* parent, const Forecast& forecast, Outlook outlook) {
  const bool is_certain = outlook == Outlook::kCertain;
  if (forecast.standing == Forecast::Standing::kUnknown ||
      (is_certain && forecast.standing == Forecast::Standing::kAssumed)) {
    tree.add(parent, forecast.key, Type::kAbsent);
    return;
  }
  const std::string_view by_webhooks = is_certain ? forecast.webhooks_may_add : "";
  std::string_view text;
  if (is_container(forecast) && !(forecast.controller_may_add.empty() && by_webhooks.empty())) {
    text = tree.keep(std::string(cel::kMayHaveMore).append(by_webhooks).append(forecast.controller_may_add));
  } else if (!forecast.text.empty()) {
    text = tree.keep(forecast.text);
  }
  Value& node = tree.add(parent, forecast.key, forecast.type, text);
  for (const Forecast& child : forecast.children) add_to_tree(tree, &node, child, outlook);
  if (forecast.source != nullptr) Document::mark_as_built(node, *forecast.source);
}

void add_to_body(Document& body, Value* parent, const Forecast& forecast) {
  if (forecast.standing == Forecast::Standing::kAssumed) return;
  if (forecast.standing == Forecast::Standing::kUnknown && forecast.text.empty() && forecast.children.empty()) return;
  Value& node = body.add(parent, forecast.key, forecast.type, forecast.text);
  for (const Forecast& child : forecast.children) add_to_body(body, &node, child);
}

}  // namespace

Forecast* Forecast::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Forecast::key);
  return found == children.end() ? nullptr : &*found;
}

std::string_view Forecast::text_at(std::string_view name) {
  const Forecast* entry = find(name);
  return entry == nullptr ? std::string_view() : entry->text;
}

Forecast& Forecast::map(std::string_view name) {
  Forecast* entry = find(name);
  return entry != nullptr ? *entry : children.emplace_back(Forecast{name});
}

Forecast& Forecast::list(std::string_view name) {
  Forecast* entry = find(name);
  return entry != nullptr ? *entry : children.emplace_back(Forecast{name, Type::kArray});
}

Forecast& Forecast::set(std::string_view name, Forecast value) {
  value.key = name;
  return map(name) = std::move(value);
}

Forecast& Forecast::set(std::string_view name, std::string_view value, Type value_type) {
  Forecast* entry = find(name);
  if (entry == nullptr) return children.emplace_back(Forecast{name, value_type, std::string(value)});
  return *entry = Forecast{name, value_type, std::string(value)};
}

void Forecast::set_unknown(std::string_view name, std::string_view sample) {
  set(name, sample).standing = Standing::kUnknown;
}

void Forecast::set_default(std::string_view name, std::string_view value, Type value_type) {
  // The webhook gets a Job with its defaults filled in, and must judge it as `check` judges the file.
  const Forecast* entry = find(name);
  if (entry == nullptr || (entry->standing == Standing::kKnown && entry->text == value))
    set(name, value, value_type).standing = Standing::kAssumed;
}

Document to_tree(const Forecast& forecast, Outlook outlook) {
  Document tree;
  add_to_tree(tree, nullptr, forecast, outlook);
  return tree;
}

std::string to_request_body(const Forecast& forecast) {
  Document body;
  add_to_body(body, nullptr, forecast);
  return to_json(body.root());
}

}  // namespace usher
