#include "manifest/syntax/oddity.h"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "manifest/syntax/shapes.h"
#include "manifest/text/layout.h"
#include "model/names.h"

namespace usher::manifest {
namespace {

using model::Type;

bool has_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

bool names_resource(std::string_view key) {
  return key == "cpu" || key == "memory" || key.ends_with("storage") || key.starts_with("hugepages-");
}

// Any scalar counts as a string.
Type type_of(const Shape::Field& field) {
  if (field.list) return Type::kArray;
  return field.shape->is_map() ? Type::kObject : Type::kString;
}

class OddityMeter {
 public:
  OddityMeter(const Tape& tape, std::string_view text, std::size_t step, std::size_t begin, std::size_t end)
      : tape_(tape), text_(text), step_(step), begin_(begin), end_(end) {}

  Oddity measure() {
    if (tape_.tokens.empty()) return oddity_;
    for (const Token& token : tape_.tokens) {
      boost::hash_combine(oddity_.data, std::hash<std::string_view>{}(token.text));
      boost::hash_combine(oddity_.data, token.next * 8 + static_cast<unsigned>(token.type));
    }
    if (column_of(text_, tape_.tokens[0].content) > 0) oddity_.total += 2;
    value(0, {find_shape("object")}, Oddity::kWrong);
    return oddity_;
  }

 private:
  struct OpenMap {
    std::uint32_t token;
    const Shape* shape;
  };

  void add(const Token& token, int cost) {
    oddity_.total += cost;
    if (token.content >= begin_ && token.content <= end_) {
      oddity_.worst_in_range = std::max(oddity_.worst_in_range, cost);
    }
  }

  // `misfit` is what it costs to be another sort of value than the field takes.
  void value(std::uint32_t index, Shape::Field field, int misfit) {
    const Token& token = tape_.tokens[index];
    const Shape::Kind kind = field.shape->kind;
    // The last word before a fault may be the start of something else.
    const bool cut_short =
        tape_.refused() && index + 1 == tape_.tokens.size() && text_.substr(token.end).starts_with(':');
    if (token.style == Style::kAlias || cut_short) return;
    if (token.type == Type::kNull) return add(token, token.begin == token.end ? Oddity::kUnusual : 0);
    const Type wanted = type_of(field);
    const bool collection = token.type == Type::kArray || token.type == Type::kObject;
    if ((field.list || kind != Shape::Kind::kAny) && wanted != (collection ? token.type : Type::kString)) {
      // A list of labels, or JSON without quotes, is a fault that the rules know.
      const bool known_fault = token.style == Style::kFlow && wanted == Type::kString;
      add(token, known_fault ? Oddity::kUnusual : misfit);
      if (token.style == Style::kBlock && index > 0) add(tape_.tokens[index - 1], misfit);
      field = {find_shape("any")};
    }
    if (token.type == Type::kObject) return map(index, *field.shape);
    if (token.type != Type::kArray) return scalar(token, field.shape->kind);
    for (const std::uint32_t item : tape_.children(index)) value(item, {field.shape}, misfit);
  }

  void scalar(const Token& token, Shape::Kind kind) {
    const bool has_colon = token.text.find(": ") != std::string_view::npos || token.text.ends_with(':');
    if (kind == Shape::Kind::kWord && has_colon) add(token, Oddity::kWrong);
    if (kind == Shape::Kind::kAny && has_colon && std::ranges::count(token.text, ' ') <= 1) {
      add(token, Oddity::kUnknown);
    }
    const std::size_t colon = token.text.find(':');
    const bool is_plain_item = token.style == Style::kPlain && kind == Shape::Kind::kAny;
    if (is_plain_item && colon != std::string_view::npos && usual_field(token.text.substr(0, colon)) != nullptr) {
      add(token, Oddity::kUnlikely);
    }
    // A line that has slipped under the one before it is read as more of that value.
    if (token.style == Style::kPlain && has_any(token.written_in(text_), "\n")) {
      const bool is_prose =
          kind == Shape::Kind::kText || (kind == Shape::Kind::kAny && std::ranges::count(token.text, ' ') > 3);
      const bool swallows = !is_prose || token.text.find(" - ") != std::string_view::npos;
      const int cost = swallows ? Oddity::kWrong : Oddity::kSlight;
      oddity_.total += cost;
      if (token.content <= end_ && token.end >= begin_) oddity_.worst_in_range = std::max(oddity_.worst_in_range, cost);
    }
  }

  std::string_view text_of(std::uint32_t map, std::string_view key) const {
    for (const std::uint32_t entry : tape_.children(map)) {
      if (tape_.tokens[entry - 1].text == key) return tape_.tokens[entry].text;
    }
    return {};
  }

  // A `spec` is a pod's if it has containers, and otherwise as its object's kind says.
  const Shape* refined(std::uint32_t index, const Shape* shape) const {
    if (shape != find_shape("spec")) return shape;
    const bool in_template = !maps_.empty() && maps_.back().shape == find_shape("template");
    for (const std::uint32_t entry : tape_.children(index)) {
      // A later fault may hide the containers.
      const std::string_view key = tape_.tokens[entry - 1].text;
      if (key == "containers" || (in_template && (key == "restartPolicy" || key.starts_with("serviceAccount")))) {
        return find_shape("Pod");
      }
    }
    const std::string_view kind = maps_.empty() ? "" : text_of(maps_.back().token, "kind");
    const Shape* of_kind = starts_with_capital(kind) ? find_shape(kind) : nullptr;
    return of_kind != nullptr ? of_kind : shape;
  }

  void map(std::uint32_t index, const Shape& declared) {
    const Shape& shape = *refined(index, &declared);
    const bool names_object = &shape == find_shape("metadata") && maps_.size() == 1;
    maps_.push_back({index, &shape});
    std::unordered_set<std::string_view> keys;
    for (const std::uint32_t entry : tape_.children(index)) {
      const Token& key = tape_.tokens[entry - 1];
      if (key.merges) continue;
      if (!keys.insert(key.text).second || (key.style == Style::kPlain && has_any(key.text, " :"))) {
        add(key, Oddity::kWrong);
      }
      indentation(key, tape_.tokens[entry]);
      if (shape.has_scalar_values()) {
        string_entry(key, entry, shape.kind);
      } else {
        field_entry(key, entry, shape);
      }
    }
    maps_.pop_back();
    for (const auto& [key, field] : shape.fields) {
      const bool required = field.required || (names_object && key == "name" && !keys.contains("generateName"));
      if (required && !keys.contains(key)) oddity_.total += Oddity::kUnusual;
    }
  }

  void indentation(const Token& key, const Token& value) {
    if (value.style != Style::kBlock) return;
    const std::size_t step = column_of(text_, value.content) - column_of(text_, key.begin);
    if (step == step_ || step == 0) return;
    if (step > 2 * step_) {
      oddity_.total += Oddity::kUnusual;
    } else {
      oddity_.total += step % 2 == 1 ? 2 : Oddity::kSlight;
    }
  }

  void field_entry(const Token& key, std::uint32_t entry, const Shape& shape) {
    if (key.text == Oddity::kUnnamedKey && shape.kind != Shape::Kind::kClosed) {
      // The fields of this mix of kinds may as well belong one level down.
      add(key, shape.fields.contains("*") ? Oddity::kUnknown : Oddity::kSlight);
      return value(entry, {find_shape(&shape == find_shape("spec") ? "mix" : "any")}, Oddity::kUnusual);
    }
    if (const Shape::Field* field = shape.field(key.text)) {
      add(key, field->rare ? Oddity::kUnusual : 0);
      return value(entry, *field, field->rare ? Oddity::kUnusual : Oddity::kWrong);
    }
    if (line_begin(text_, key.begin) == begin_) oddity_.starts_with_stranger = true;
    const Shape::Field* usual = usual_field(key.text);
    const bool open = shape.kind == Shape::Kind::kOpen;
    if (shape.kind == Shape::Kind::kClosed || (open && has_any(key.text, "./"))) {
      add(key, Oddity::kWrong);
    } else if (usual == nullptr || open) {
      add(key, usual != nullptr && &shape == find_shape("spec") ? 2 : Oddity::kUnknown);
    } else if (&shape != find_shape("mix")) {
      add(key, Oddity::kSlight);
    }
    value(entry, usual != nullptr ? *usual : Shape::Field{find_shape("any")}, Oddity::kUnusual);
  }

  int key_cost(std::string_view key, Shape::Kind kind) const {
    if (has_any(key, "./")) return 0;
    if (kind == Shape::Kind::kAmounts) return names_resource(key) ? 0 : Oddity::kWrong;
    if (key == "name") return Oddity::kSlight;
    const auto belongs_further_out = [&](const OpenMap& map) {
      const auto field = map.shape->fields.find(key);
      return field != map.shape->fields.end() && !field->second.rare;
    };
    if (std::ranges::any_of(maps_, belongs_further_out)) return Oddity::kUnlikely;
    if (kind == Shape::Kind::kStrings) return Oddity::kSlight;
    const bool like_a_field = has_any(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") || names_resource(key);
    return like_a_field || kind == Shape::Kind::kAnnotations ? 2 : 0;
  }

  void string_entry(const Token& key, std::uint32_t entry, Shape::Kind kind) {
    const Token& token = tape_.tokens[entry];
    add(key, key_cost(key.text, kind));
    if (token.type == Type::kNull && usual_field(key.text) != nullptr) add(key, Oddity::kWrong);
    const bool free_text = kind == Shape::Kind::kAnnotations || kind == Shape::Kind::kStrings;
    if (kind == Shape::Kind::kLabels && !model::label_value_error(token.text).empty()) add(token, Oddity::kUnlikely);
    value(entry, {find_shape(free_text ? "text" : "word")}, Oddity::kWrong);
  }

  const Tape& tape_;
  std::string_view text_;
  std::size_t step_;
  std::size_t begin_;
  std::size_t end_;
  std::vector<OpenMap> maps_;  // those around the value at hand
  Oddity oddity_;
};

}  // namespace

Oddity oddity_of(const Tape& tape, std::string_view text, std::size_t step, std::size_t begin, std::size_t end) {
  return OddityMeter(tape, text, step, begin, end).measure();
}

}  // namespace usher::manifest
