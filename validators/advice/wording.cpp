#include "validators/advice/wording.h"

#include <fmt/format.h>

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

// Adds the maps in which the change is made. Returns whether the finding or the sentence has named one of them already.
bool add_places(const Remedy& change, const Finding& finding, std::vector<FieldPath>& places) {
  bool is_named = false;
  for (const FieldEdit& edit : change.edits) {
    const FieldPath map = edit.path.parent();
    if (change.says_where || edit.action == FieldEdit::Action::kMove || map == finding.path.parent() ||
        map == finding.path || finding.path.starts_with(edit.path)) {
      is_named = true;
    } else if (std::ranges::count(places, map) == 0) {
      places.push_back(map);
    }
  }
  return is_named;
}

// What the paths share is written once, as in spec.roles.{Launcher,Worker}.template.
std::string name_places(std::span<const FieldPath> places) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> texts;
  for (const FieldPath& place : places.first(std::min(places.size(), kMostNamed))) texts.push_back(place.text());
  if (texts.size() == 1) return texts.front();
  const std::string first = texts.front();
  const auto all_have = [&](auto has) { return std::ranges::all_of(texts, has); };
  std::size_t start = 0;
  for (std::size_t cut = 0; (cut = first.find_first_of(".[", cut)) != std::string::npos;) {
    const std::string_view prefix = std::string_view(first).substr(0, ++cut);
    if (all_have([&](const std::string& text) { return text.starts_with(prefix); })) start = cut;
  }
  std::string_view end;
  for (std::size_t cut = start; end.empty() && (cut = first.find_first_of(".]", cut)) != std::string::npos; ++cut) {
    const std::string_view suffix = std::string_view(first).substr(cut);
    if (all_have(
            [&](const std::string& text) { return text.size() > start + suffix.size() && text.ends_with(suffix); }))
      end = suffix;
  }
  for (std::string& text : texts) text = text.substr(start, text.size() - start - end.size());
  return fmt::format("{}{{{}{}}}{}", first.substr(0, start), fmt::join(texts, ","),
                     places.size() > kMostNamed ? ",..." : "", end);
}

// Where all the changes with this text go, as the end of a sentence. Empty if that is known.
std::string where(std::string_view text, std::span<const Remedy> changes, const Finding& finding) {
  std::vector<FieldPath> places;
  bool also_here = false;
  for (const Remedy& change : changes) {
    if (change.text == text) also_here = add_places(change, finding, places) || also_here;
  }
  if (places.empty()) return {};
  return (also_here ? " here and under " : " under ") + printable(shorten(name_places(places), 200));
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
  std::string last_place;
  for (const Remedy& change : changes) {
    if (!is_first_with_its_text(changes, change)) continue;
    std::string place = where(change.text, changes, finding);
    if (!sentence.empty()) sentence += place == last_place && !place.empty() ? " and " : last_place + ", and ";
    sentence += change.text;
    last_place = std::move(place);
  }
  return sentence + last_place;
}

}  // namespace usher::validators
