#include <algorithm>
#include <unordered_map>

#include "manifest/repair/plan.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

// Builds the data that a set of plans promises.
class PromisedData {
 public:
  PromisedData(const Tree& tree, std::span<const Plan* const> plans) : tree_(tree) {
    for (const Plan* plan : plans) {
      for (const DataChange& change : plan->changes) changes_.emplace(tree.token(*change.node).target, &change);
    }
    copy(nullptr, tree.root());
  }

  const Value& root() const { return data_.root(); }

 private:
  // An anchor's other uses may follow a change of spelling, but only those that are labels and the like too.
  static bool reaches(const DataChange& change, const Value& node) {
    if (change.node == &node) return true;
    if (change.action == DataChange::Action::kDrop || change.action == DataChange::Action::kInsert) return false;
    return node.parent() != nullptr && (holds_strings(node.parent()->key()) || holds_strings(node.key()));
  }

  const DataChange* change_for(const Value& node, DataChange::Action action) const {
    for (auto [at, end] = changes_.equal_range(tree_.token(node).target); at != end; ++at) {
      if (at->second->action == action && reaches(*at->second, node)) return at->second;
    }
    return nullptr;
  }

  void copy(Value* parent, const Value& node) {
    if (change_for(node, DataChange::Action::kDrop) != nullptr) return;
    const DataChange* rename = change_for(node, DataChange::Action::kRename);
    const std::string_view key = rename != nullptr ? std::string_view(rename->keys.front()) : node.key();
    if (const DataChange* quote = change_for(node, DataChange::Action::kQuote)) {
      data_.add(parent, key, Type::kString, quote->text);
      return;
    }
    if (const DataChange* replace = change_for(node, DataChange::Action::kReplace)) {
      data_.copy(parent, key, *replace->value);
      return;
    }
    const DataChange* insert = change_for(node, DataChange::Action::kInsert);
    Value* target = &data_.add(parent, key, insert != nullptr ? Type::kObject : node.type(), node.text());
    for (const Value& child : node.is_array() ? node.items() : node.members()) copy(target, child);
    if (insert == nullptr) return;
    for (const std::string& step : std::span(insert->keys).first(insert->keys.size() - 1)) {
      target = &data_.add(target, step, Type::kObject);
    }
    data_.copy(target, insert->keys.back(), *insert->value);
  }

  const Tree& tree_;
  std::unordered_multimap<std::uint32_t, const DataChange*> changes_;
  Document data_;
};

}  // namespace

Edits edits_of(std::span<const Plan* const> plans) {
  Edits edits;
  for (const Plan* plan : plans) edits.insert(edits.end(), plan->edits.begin(), plan->edits.end());
  std::ranges::sort(edits);
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());
  return edits;
}

bool is_sound(const Source& source, bool may_be_json, std::span<const Plan* const> plans) {
  const Edits edits = edits_of(plans);
  const auto overlap = [](const Edit& one, const Edit& next) { return next.begin < one.end; };
  if (std::ranges::adjacent_find(edits, overlap) != edits.end()) return false;
  const std::string text = edited(source.text, edits);
  Tree tree;
  tree.read({text, may_be_json});
  return tree.tape.fault.has_value() == source.tree.tape.fault.has_value() &&
         same_data(tree.root(), PromisedData(source.tree, plans).root());
}

}  // namespace usher::manifest
