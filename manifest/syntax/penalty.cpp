#include "manifest/syntax/penalty.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_set>

#include "base/names.h"
#include "base/placeholder.h"
#include "base/quantity.h"
#include "document/layout.h"
#include "manifest/syntax/usual_keys.h"
#include "schema/mismatch.h"

namespace usher::manifest {
namespace {

using schema::Shape;
using SchemaType = schema::Type;

bool has_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

// Any scalar counts as a string.
Type outline_of(Shape shape) {
  if (shape == Shape::kList) return Type::kArray;
  return shape == Shape::kMap || shape == Shape::kObject ? Type::kObject : Type::kString;
}

bool scalar_fits(const Token& token, const SchemaType& type) {
  if (find_placeholder(token.text)) return true;
  if (type.shape == Shape::kInteger || type.shape == Shape::kNumber)
    return Quantity::parse(token.text) || token.type == Type::kNumber;
  if (type.shape == Shape::kBoolean) return token.text == "true" || token.text == "false";
  if (type.shape == Shape::kQuantity) return token.text.find_first_of("0123456789.") == 0 && !has_any(token.text, " ");
  return type.choices.empty() || contains(type.choices, token.text);
}

// Besides what the schema requires, no workload does without these.
bool is_needed(const SchemaType& holder, const schema::Field& field) {
  return is_enforced(holder, field) || field.name == "spec" ||
         (field.name == "template" && holder.field("image") == nullptr) ||
         (field.name == "image" && holder.name == "Container");
}

class PenaltyMeter {
 public:
  PenaltyMeter(const Tape& tape, std::string_view text, std::size_t step, std::size_t begin, std::size_t end)
      : tape_(tape), text_(text), step_(step), begin_(begin), end_(end) {}

  Penalty measure() && {
    if (tape_.tokens.empty()) return {};
    for (const Token& token : tape_.tokens) {
      boost::hash_combine(penalty_.data, std::hash<std::string_view>{}(token.text));
      boost::hash_combine(penalty_.data, (token.next * 8) + static_cast<unsigned>(token.type));
    }
    if (column_of(text_, tape_.tokens[0].content) > 0) penalty_.total += 2;
    if (tape_.tokens[0].type != Type::kObject) add(tape_.tokens[0], Penalty::kWrong);
    value(0, {&schema::any_type()});
    return std::move(penalty_);
  }

 private:
  // What is expected of a value.
  struct Slot {
    const SchemaType* type = nullptr;
    std::string_view name;
    // The schema does not reach here, and the type is only what a key of this name usually holds.
    bool is_guessed = false;
    bool is_free_text = false;
  };
  struct OpenMap {
    std::uint32_t token = 0;
    Slot slot;
  };

  void add(const Token& token, int cost) {
    if (!maps_.empty() && maps_.back().slot.is_guessed) cost = std::min(cost, Penalty::kUnknown);
    penalty_.total += cost;
    const Token& map = tape_.tokens[maps_.empty() ? 0 : maps_.back().token];
    // An edit also answers for the maps around it.
    const Token& extent = cost >= Penalty::kWrong ? map : token;
    const std::size_t last = extent.type == Type::kObject && cost < Penalty::kWrong ? extent.content : extent.end;
    if (extent.content <= end_ && last >= begin_) penalty_.worst_in_range = std::max(penalty_.worst_in_range, cost);
    if (cost >= Penalty::kUnlikely) penalty_.suspects.push_back({token.content, map.end});
  }

  void value(std::uint32_t index, Slot slot) {
    const Token& token = tape_.tokens[index];
    // The last word before a fault may be the start of something else.
    const bool is_last = tape_.refused() && index + 1 == tape_.tokens.size();
    // Braces that a template engine fills in are no map.
    if (token.style == Style::kFlow && text_.substr(token.content).starts_with("{{")) return;
    if (token.style == Style::kAlias || (is_last && text_.substr(token.end).starts_with(':'))) return;
    if (token.type == Type::kNull) return add(token, token.begin == token.end && !is_last ? Penalty::kUnusual : 0);
    const bool is_collection = token.type == Type::kArray || token.type == Type::kObject;
    const Type wanted = outline_of(slot.type->shape);
    if (slot.type->shape != Shape::kAny && wanted != (is_collection ? token.type : Type::kString)) {
      // JSON without quotes is a fault that the rules know, and a placeholder may stand for a whole map.
      const bool is_explained =
          token.style == Style::kFlow ? slot.is_free_text : find_placeholder(token.text) && !has_any(token.text, ":");
      const std::size_t suspects = penalty_.suspects.size();
      const bool has_key = index > 0 && !maps_.empty() && tape_.tokens[index - 1].text == slot.name;
      add(has_key ? tape_.tokens[index - 1] : token,
          is_explained || slot.is_guessed ? Penalty::kUnusual : Penalty::kWrong);
      if (has_key && !is_explained && !slot.is_guessed) add(token, Penalty::kWrong);
      // A value on its key's own line has not slid there.
      if (has_key && token.style != Style::kBlock) penalty_.suspects.resize(suspects);
      slot.type = &schema::any_type();
    }
    if (token.type == Type::kObject) return map(index, slot);
    if (token.type != Type::kArray) return scalar(token, slot);
    if (slot.type->element != nullptr) slot.type = slot.type->element;
    for (const std::uint32_t item : tape_.children(index)) value(item, slot);
  }

  void scalar(const Token& token, const Slot& slot) {
    const bool is_untyped = slot.type->shape == Shape::kAny;
    const bool is_word = !is_untyped && !slot.is_free_text;
    const bool has_colon = token.text.find(": ") != std::string_view::npos || token.text.ends_with(':');
    if (is_word && has_colon) add(token, Penalty::kWrong);
    if (is_untyped && has_colon && std::ranges::count(token.text, ' ') <= 1) add(token, Penalty::kUnknown);
    if (!scalar_fits(token, *slot.type))
      add(token, slot.type->choices.empty() ? Penalty::kUnlikely : Penalty::kUnknown);
    if (token.style != Style::kPlain) return;
    const std::size_t colon = token.text.find(':');
    if (is_untyped && colon != std::string_view::npos && usual_field(token.text.substr(0, colon)) != nullptr) {
      add(token, Penalty::kUnlikely);
    }
    // A line that has slid under the one before it is read as more of that value.
    if (const std::size_t dash = joined_item_in(token, text_); dash != std::string_view::npos) {
      penalty_.suspects.push_back({dash, token.end, true});
      add(token, Penalty::kWrong);
    } else if (has_any(token.written_in(text_), "\n")) {
      const bool is_prose = slot.is_free_text || (is_untyped && std::ranges::count(token.text, ' ') > 3);
      const bool is_long = std::ranges::count(token.text, ' ') > 3;
      add(token, is_prose ? (is_long ? Penalty::kSlight : Penalty::kUnlikely) : Penalty::kWrong);
    }
  }

  // Where the schema says nothing, a map may tell what it is.
  void recognise(std::uint32_t index, Slot& slot) const {
    if (slot.type->shape != Shape::kAny && !slot.is_guessed) return;
    std::string_view api_version;
    std::string_view kind;
    const SchemaType* type = nullptr;
    for (const std::uint32_t entry : tape_.children(index)) {
      const std::string_view key = tape_.tokens[entry - 1].text;
      if (key == "apiVersion") api_version = tape_.tokens[entry].text;
      if (key == "kind") kind = tape_.tokens[entry].text;
      if (key == "containers" && slot.name == "spec") type = &schema::type_named("PodSpec");
    }
    if (slot.name == "metadata") type = &schema::type_named("ObjectMeta");
    if (type == nullptr && !kind.empty()) type = schema::type_of(api_version, kind);
    if (type != nullptr) slot = {type, slot.name};
  }

  void map(std::uint32_t index, Slot slot) {
    recognise(index, slot);
    maps_.push_back({index, slot});
    std::unordered_set<std::string_view> keys;
    for (const std::uint32_t entry : tape_.children(index)) {
      const Token& key = tape_.tokens[entry - 1];
      maps_.back().slot.is_guessed = false;
      if (!keys.insert(key.text).second || (key.style == Style::kPlain && has_any(key.text, " :")))
        add(key, Penalty::kWrong);
      maps_.back().slot = slot;
      if (key.merges) continue;
      indentation(key, tape_.tokens[entry]);
      if (slot.type->shape == Shape::kMap) {
        map_entry(key, entry, slot);
      } else {
        field_entry(key, entry, slot);
      }
    }
    maps_.pop_back();
    const bool is_cut_short = tape_.refused() && tape_.tokens[index].next == tape_.tokens.size();
    if (!is_cut_short && !slot.is_guessed && !keys.contains("<<")) count_missing(index, slot, keys);
  }

  // A patch leaves out what it does not change, so a missing field only counts against one reading among others.
  void count_missing(std::uint32_t index, const Slot& slot, const std::unordered_set<std::string_view>& keys) {
    int missing = 0;
    for (const schema::Field& field : slot.type->fields)
      missing += !keys.contains(field.name) && is_needed(*slot.type, field) ? 1 : 0;
    if (maps_.empty()) missing += (keys.contains("apiVersion") ? 0 : 1) + (keys.contains("kind") ? 0 : 1);
    if (maps_.size() == 1 && slot.name == "metadata" && !keys.contains("name") && !keys.contains("generateName"))
      ++missing;
    penalty_.total += missing * Penalty::kUnlikely;
    const std::size_t start = tape_.tokens[index].content;
    // An operator's webhook may fill in what its CRD requires.
    if (missing > 0 && slot.type->is_kubernetes() && !maps_.empty() && start >= begin_ && start <= end_) {
      penalty_.worst_in_range = std::max(penalty_.worst_in_range, Penalty::kUnlikely);
    }
  }

  void indentation(const Token& key, const Token& value) {
    if (value.style != Style::kBlock) return;
    const std::size_t step = column_of(text_, value.content) - column_of(text_, key.begin);
    if (step == step_ || step == 0) return;
    if (step > 2 * step_) {
      penalty_.total += Penalty::kUnusual;
    } else {
      penalty_.total += step % 2 == 1 ? 2 : Penalty::kSlight;
    }
  }

  void field_entry(const Token& key, std::uint32_t entry, const Slot& holder) {
    const SchemaType& any = schema::any_type();
    if (const schema::Field* field = holder.type->field(key.text)) {
      const bool is_rare =
          is_rare_field(*holder.type, key.text) || (holder.name == "containers" && key.text == "restartPolicy");
      add(key, is_rare ? Penalty::kUnusual : 0);
      return value(entry, {field->type, key.text, holder.is_guessed, holds_free_text(key.text)});
    }
    const schema::Field* usual = usual_field(key.text);
    if (holder.type->shape == Shape::kObject) {
      const bool is_typo = usual == nullptr && nearest_field(key.text, *holder.type) != nullptr && key.text.size() > 5;
      add(key, is_typo ? Penalty::kUnknown : Penalty::kWrong);
    } else if (maps_.size() == 1) {
      add(key, contains(std::array{"apiVersion", "kind", "metadata", "spec", "status", "items"}, key.text)
                   ? 0
                   : Penalty::kUnknown);
    } else {
      add(key, usual != nullptr || key.text == Penalty::kUnnamedKey ? Penalty::kSlight : Penalty::kUnknown);
    }
    // These two mean something else in each kind.
    const bool has_usual_type = usual != nullptr && key.text != "spec" && key.text != "template";
    value(entry, {has_usual_type ? usual->type : &any, key.text, has_usual_type, holds_free_text(key.text)});
  }

  bool belongs_further_out(std::string_view key) const {
    return std::ranges::any_of(maps_, [&](const OpenMap& map) {
      return map.slot.type->field(key) != nullptr && !is_rare_field(*map.slot.type, key);
    });
  }

  int key_cost(std::string_view key, const Slot& map) const {
    const SchemaType& element = *map.type->element;
    if (element.shape == Shape::kQuantity) return has_any(key, "./") || looks_like_resource(key) ? 0 : Penalty::kWrong;
    if (holds_labels(map.name) && is_usually_an_annotation(key)) return Penalty::kUnlikely;
    if (map.name == "annotations" && is_usually_a_label(key)) return Penalty::kUnlikely;
    if (has_any(key, "./")) return element.is_scalar() ? 0 : Penalty::kUnlikely;
    if (key == "name") return map.name == "annotations" ? Penalty::kUnusual : Penalty::kSlight;
    if (belongs_further_out(key)) return Penalty::kUnlikely;
    if (!holds_strings(map.name)) return 0;
    return has_any(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") || looks_like_resource(key) ? 2
                                                                                  : (map.name == "annotations" ? 1 : 0);
  }

  void map_entry(const Token& key, std::uint32_t entry, const Slot& map) {
    const Token& token = tape_.tokens[entry];
    const bool is_foreign = map.type->element->shape == Shape::kString && is_foreign_to(map.name, key.text, token.text);
    add(key, is_foreign ? Penalty::kUnlikely : key_cost(key.text, map));
    if (token.type == Type::kNull && usual_field(key.text) != nullptr) add(key, Penalty::kWrong);
    if (holds_labels(map.name) && !label_value_error(token.text).empty() && !find_placeholder(token.text)) {
      add(token, Penalty::kUnlikely);
    }
    value(entry, {map.type->element, key.text, map.is_guessed, !holds_labels(map.name)});
  }

  const Tape& tape_;
  std::string_view text_;
  std::size_t step_;
  std::size_t begin_;
  std::size_t end_;
  std::vector<OpenMap> maps_;  // those around the value at hand
  Penalty penalty_;
};

}  // namespace

Penalty penalty_of(const Tape& tape, std::string_view text, std::size_t step, std::size_t begin, std::size_t end) {
  return PenaltyMeter(tape, text, step, begin, end).measure();
}

std::size_t joined_item_in(const Token& token, std::string_view text) {
  if (token.style != Style::kPlain || token.type != Type::kString || token.in_flow) return std::string_view::npos;
  text = text.substr(0, token.end);
  for (std::size_t at = token.content; (at = text.find('\n', at)) != std::string_view::npos;) {
    at = text.find_first_not_of(" \r\n", at);
    if (text.substr(at).starts_with("- ")) return at;
  }
  return std::string_view::npos;
}

}  // namespace usher::manifest
