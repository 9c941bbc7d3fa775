#include "validators/advice/wording.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace usher::validators {
namespace {

bool is_first_with_its_text(std::span<const Remedy> changes, const Remedy& change) {
  return &*std::ranges::find(changes, change.text, &Remedy::text) == &change;
}

// To a reader, new counts are one change, however many there are. So are new amounts, and new tolerations.
std::string_view sort_of(const Remedy& change) {
  const FieldPath& path = change.edits.front().path;
  if (change.cost == Remedy::Cost::kFewerPods) return "count";
  if (path.parent().parent().last_key() == "resources") return "resources";
  return path.last_key() == "tolerations" ? "tolerations" : std::string_view(change.text);
}

// The map in which the change is made. Empty if the finding or the sentence says that already.
std::string place_of(const Remedy& change, const Finding& finding) {
  const FieldEdit& edit = change.edits.front();
  FieldPath map = edit.path.parent();
  if (change.says_where || edit.action == FieldEdit::Action::kMove || map == finding.path.parent() ||
      map == finding.path || finding.path.starts_with(edit.path))
    return {};
  while (!std::ranges::all_of(change.edits, [&](const FieldEdit& other) { return other.path.starts_with(map); }))
    map = map.parent();
  return printable(shorten(map.text(), 200));
}

}  // namespace

bool is_few_changes(std::span<const Remedy> changes) {
  constexpr std::size_t kMostSorts = 3;
  constexpr std::size_t kMostLines = 4;
  std::set<std::string_view> sorts;
  std::set<std::string_view> lines;
  for (const Remedy& change : changes) {
    sorts.insert(sort_of(change));
    lines.insert(change.text);
  }
  return sorts.size() <= kMostSorts && lines.size() <= kMostLines;
}

std::string sentence_for(std::span<const Remedy> changes, const Finding& finding) {
  std::string sentence;
  for (const Remedy& change : changes) {
    if (!is_first_with_its_text(changes, change)) continue;
    std::vector<std::string> places;
    bool also_here = false;
    for (const Remedy& same : changes) {
      if (same.text != change.text) continue;
      std::string place = place_of(same, finding);
      also_here = also_here || place.empty();
      if (!place.empty() && !contains(places, place)) places.push_back(std::move(place));
    }
    sentence += (sentence.empty() ? "" : ", and ") + change.text;
    if (!places.empty()) sentence += (also_here ? " here and under " : " under ") + list_of(views_of(places), 3);
  }
  return sentence;
}

}  // namespace usher::validators
