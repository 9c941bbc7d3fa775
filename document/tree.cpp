#include "document/tree.h"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace usher::document {
namespace {

bool is_list(const Value& node) { return node["items"].is_array() && node["kind"].is_string(); }

// The items of a JobList, as an API server writes it, do not say what they are.
void name_item(Document& data, Value& item, const Value& list) {
  constexpr std::string_view kList = "List";
  const std::string_view kind = list["kind"].string();
  if (!kind.ends_with(kList) || kind == kList) return;
  if (!item.is_object() || item["kind"].exists() || item["apiVersion"].exists()) return;
  data.add(&item, "apiVersion", Type::kString, list["apiVersion"].string(), item.origin());
  data.add(&item, "kind", Type::kString, kind.substr(0, kind.size() - kList.size()), item.origin());
}

class TreeBuilder {
 public:
  TreeBuilder(const Tape& tape, const Limits& limits, Document& data, std::vector<Duplicate>& duplicates)
      : tape_(tape), limits_(limits), data_(data), duplicates_(duplicates) {}

  // Throws Fault. `copied` is true below an alias, where duplicates have been noted already.
  Value& build(Value* parent, std::string_view key, std::uint32_t index, std::size_t depth, bool copied) {
    const Token& token = tape_.resolved(index);
    if (depth > limits_.depth) throw too_deep(token.begin, limits_);
    Value& node = data_.add(parent, key, token.type, token.text, index);
    copied = copied || token.target != index;
    if (token.type == Type::kObject) {
      build_members(node, token.target, depth, copied);
    } else if (token.type == Type::kArray) {
      const bool holds_list_items = depth == 1 && key == "items";
      if (holds_list_items && skips_list_items_) return node;
      for (std::uint32_t at = token.target + 1; at < token.next; at = tape_.tokens[at].next) {
        Value& item = build(&node, {}, at, depth + 1, copied);
        if (holds_list_items) list_items_.push_back(&item);
      }
    }
    return node;
  }

  void build_document() {
    build(nullptr, {}, 0, 0, false);
    for (Value* item : list_items_) name_item(data_, *item, data_.root());
  }

  void build_without_list_items() {
    skips_list_items_ = true;
    build_document();
  }

 private:
  struct Member {
    std::string_view key;
    std::uint32_t value = 0;
    std::uint32_t map = 0;  // in which it is written
    bool copied = false;
    bool hidden = false;
  };

  // In kubectl's order: `<<` overrides the keys written before it, and the first map of its list wins.
  void collect(std::uint32_t map, std::size_t depth, bool copied) {
    if (depth > limits_.depth) throw too_deep(tape_.tokens[map].begin, limits_);
    for (std::uint32_t key = map + 1; key < tape_.tokens[map].next; key = tape_.tokens[key + 1].next) {
      if (!tape_.tokens[key].merges) {
        members_.push_back({tape_.resolved(key).text, key + 1, map, copied});
        continue;
      }
      std::vector<std::uint32_t> sources{key + 1};
      if (tape_.tokens[key + 1].type == Type::kArray) sources = tape_.children(key + 1);
      std::ranges::reverse(sources);
      for (const std::uint32_t source : sources) collect(tape_.tokens[source].target, depth + 1, true);
    }
  }

  void hide(Member& earlier, const Member& later, const Value& map) {
    earlier.hidden = true;
    if (!later.copied && earlier.map == later.map) duplicates_.push_back({&map, earlier.value, later.value});
  }

  void hide_overridden(std::span<Member> members, const Value& map) {
    if (members.size() <= 16) {
      for (auto later = members.begin(); later != members.end(); ++later) {
        for (auto earlier = members.begin(); earlier != later; ++earlier) {
          if (earlier->key == later->key && !earlier->hidden) hide(*earlier, *later, map);
        }
      }
      return;
    }
    std::unordered_map<std::string_view, Member*> seen(members.size());
    for (Member& member : members) {
      Member*& last = seen[member.key];
      if (last != nullptr) hide(*last, member, map);
      last = &member;
    }
  }

  void build_members(Value& node, std::uint32_t map, std::size_t depth, bool copied) {
    const std::size_t first = members_.size();
    collect(map, depth, copied);
    const std::size_t last = members_.size();
    hide_overridden(std::span(members_).subspan(first), node);
    for (std::size_t at = first; at < last; ++at) {
      const Member member = members_[at];
      if (!member.hidden) build(&node, member.key, member.value, depth + 1, member.copied);
    }
    members_.resize(first);
  }

  const Tape& tape_;
  const Limits& limits_;
  Document& data_;
  std::vector<Duplicate>& duplicates_;
  std::vector<Member> members_;  // a stack: those of each map that is being built
  std::vector<Value*> list_items_;
  bool skips_list_items_ = false;
};

void collect_objects(const Value& node, std::vector<const Value*>& objects) {
  if (!node.is_object()) return;
  if (!is_list(node)) return objects.push_back(&node);
  for (const Value& item : node["items"].items()) collect_objects(item, objects);
}

}  // namespace

void Tree::read(const Piece& piece, const Limits& limits) {
  data.clear();
  duplicates.clear();
  read_piece(piece, limits, tape);
  if (tape.refused() || tape.tokens.empty()) return;
  try {
    TreeBuilder(tape, limits, data, duplicates).build_document();
  } catch (const ParseError& fault) {
    tape.fault = fault;
    data.clear();
    duplicates.clear();
  }
}

const Token* Tree::key_token(const Value& node) const {
  const Value* parent = node.parent();
  const bool keyed = parent != nullptr && parent->is_object() && parent->origin() != node.origin();
  return keyed ? &tape.tokens[node.origin() - 1] : nullptr;
}

Document data_of(const Tape& tape, std::uint32_t token) {
  Document data;
  std::vector<Duplicate> duplicates;
  try {
    TreeBuilder(tape, Limits{}, data, duplicates).build(nullptr, {}, token, 0, false);
  } catch (const ParseError&) {
    data.clear();
  }
  return data;
}

std::vector<const Value*> objects_of(const Value& root) {
  std::vector<const Value*> objects;
  collect_objects(root, objects);
  return objects;
}

void visit_objects(const Tape& tape, const Limits& limits, const std::function<void(const Value&)>& visit) {
  if (tape.tokens.empty()) return;
  std::vector<Duplicate> duplicates;
  Document outer;
  TreeBuilder(tape, limits, outer, duplicates).build_without_list_items();
  const Value& items = outer.root()["items"];
  if (!items.is_array()) {
    if (outer.root().is_object()) visit(outer.root());
    return;
  }
  Document data;
  if (!is_list(outer.root())) {
    TreeBuilder(tape, limits, data, duplicates).build_document();
    return visit(data.root());
  }
  constexpr std::size_t kItemDepth = 2;
  for (const std::uint32_t token : tape.children(tape.tokens[items.origin()].target)) {
    data.clear();
    Value& item = TreeBuilder(tape, limits, data, duplicates).build(nullptr, {}, token, kItemDepth, true);
    name_item(data, item, outer.root());
    for (const Value* object : objects_of(item)) visit(*object);
  }
}

}  // namespace usher::document
