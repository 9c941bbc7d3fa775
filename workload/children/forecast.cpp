#include "workload/children/forecast.h"

#include <algorithm>

#include "base/json.h"
#include "cel/val.h"

namespace usher {
namespace {

using Allocator = std::pmr::polymorphic_allocator<>;

std::string_view mark_for(const Forecast& container, std::string_view by_webhooks) {
  if (container.controller_may_add.empty() && by_webhooks.empty()) return {};
  if (container.controller_may_add == "*" || by_webhooks == "*") return cel::kMayHaveMore;
  return container.keep({cel::kMayHaveMore, by_webhooks, " ", container.controller_may_add});
}

class ForecastFiller final : public Filler {
 public:
  ForecastFiller(Document& tree, Forecast& forecast, Outlook outlook)
      : tree_(tree), forecast_(forecast), outlook_(outlook) {}

  static void add(Document& tree, Value* parent, Forecast& forecast, Outlook outlook) {
    const bool is_certain = outlook == Outlook::kCertain;
    if (!forecast.is_container()) forecast.decoded();
    if (forecast.standing == Forecast::Standing::kUnknown ||
        (is_certain && forecast.standing == Forecast::Standing::kAssumed)) {
      tree.add(parent, forecast.key, Type::kAbsent);
    } else if (forecast.is_container()) {
      const std::string_view mark = mark_for(forecast, is_certain ? forecast.webhooks_may_add : "");
      Document::fill_later(tree.add(parent, forecast.key, forecast.type, mark),
                           *Allocator(&forecast.memory()).new_object<ForecastFiller>(tree, forecast, outlook));
    } else {
      lead_to_source(tree.add(parent, forecast.key, forecast.type, forecast.text), forecast);
    }
  }

  void fill(Value& container) const override {
    for (Forecast& child : forecast_.children()) add(tree_, &container, child, outlook_);
    lead_to_source(container, forecast_);
  }

 private:
  static void lead_to_source(Value& node, const Forecast& forecast) {
    if (forecast.source != nullptr) Document::mark_as_built(node, *forecast.source);
  }

  Document& tree_;
  Forecast& forecast_;
  Outlook outlook_;
};

void add_to_body(Document& body, Value* parent, Forecast& forecast) {
  if (forecast.decoded().standing == Forecast::Standing::kAssumed) return;
  if (forecast.standing == Forecast::Standing::kUnknown && forecast.text.empty() && forecast.children().empty()) return;
  Value& node = body.add(parent, forecast.key, forecast.type, forecast.text);
  for (Forecast& child : forecast.children()) add_to_body(body, &node, child);
}

}  // namespace

Forecast& Forecast::make(std::pmr::memory_resource& memory) {
  return *Allocator(&memory).new_object<Forecast>(memory, std::string_view());
}

std::string_view Forecast::keep(std::initializer_list<std::string_view> parts) const {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  char* const start = Allocator(&memory()).allocate_object<char>(size);
  char* end = start;
  for (const std::string_view part : parts) end = std::ranges::copy(part, end).out;
  return {start, size};
}

Forecast* Forecast::find(std::string_view name) {
  const auto found = std::ranges::find(children(), name, &Forecast::key);
  return found == children_.end() ? nullptr : &*found;
}

std::string_view Forecast::text_at(std::string_view name) {
  Forecast* entry = find(name);
  return entry == nullptr ? std::string_view() : entry->decoded().text;
}

Forecast& Forecast::map(std::string_view name) {
  Forecast* entry = find(name);
  return entry != nullptr ? *entry : append(name);
}

Forecast& Forecast::list(std::string_view name) {
  Forecast* entry = find(name);
  if (entry == nullptr) (entry = &append(name))->type = Type::kArray;
  return *entry;
}

Forecast& Forecast::set_empty(std::string_view name) {
  Forecast* entry = find(name);
  // The old entries are not destroyed, since the memory takes nothing back before its end.
  return entry == nullptr ? append(name) : *std::construct_at(entry, memory(), name);
}

Forecast& Forecast::set(std::string_view name, std::string_view value, Type value_type) {
  Forecast& entry = set_empty(name);
  entry.type = value_type;
  entry.text = value;
  return entry;
}

void Forecast::set_unknown(std::string_view name, std::string_view sample) {
  set(name, sample).standing = Standing::kUnknown;
}

void Forecast::set_default(std::string_view name, std::string_view value, Type value_type) {
  // The webhook gets a Job with its defaults filled in, and must judge it as `check` judges the file.
  Forecast* entry = find(name);
  if (entry != nullptr && (entry->decoded().standing != Standing::kKnown || entry->text != value)) return;
  if (entry == nullptr) entry = &append(name);
  entry->type = value_type;
  entry->text = value;
  entry->source = nullptr;
  entry->standing = Standing::kAssumed;
}

void Forecast::may_gain(std::string_view patterns) {
  controller_may_add =
      controller_may_add.empty() || patterns == "*" ? patterns : keep({controller_may_add, " ", patterns});
}

Forecast& Forecast::copy(const Forecast& original) {
  type = original.type;
  standing = original.standing;
  text = original.text;
  source = original.source;
  controller_may_add = original.controller_may_add;
  webhooks_may_add = original.webhooks_may_add;
  for (const Forecast& child : original.children_) append(child.key).copy(child);
  undecoded_ = original.undecoded_;
  gets_defaults_ = original.gets_defaults_;
  return *this;
}

const Value& start_tree(Document& tree, Forecast& forecast, Outlook outlook) {
  ForecastFiller::add(tree, nullptr, forecast, outlook);
  return tree.root().filled();
}

std::string to_request_body(Forecast& forecast) {
  Document body;
  add_to_body(body, nullptr, forecast);
  return to_json(body.root());
}

}  // namespace usher
