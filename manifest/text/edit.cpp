#include "manifest/text/edit.h"

#include <algorithm>
#include <utility>

#include "document/layout.h"

namespace usher::manifest {

std::string edited(std::string_view text, std::span<const Edit> edits) {
  std::string result;
  result.reserve(text.size() + 64);
  std::size_t at = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(at, edit.begin - at)).append(edit.text);
    at = edit.end;
  }
  result.append(text.substr(at));
  return result;
}

std::vector<Hunk> hunks_of(std::string_view text, std::span<const Edit> edits, std::size_t reach) {
  const auto starts_line = [&](std::size_t at) { return at == 0 || text[at - 1] == '\n'; };
  std::vector<Hunk> hunks;
  for (auto edit = edits.begin(); edit != edits.end();) {
    const std::size_t floor = edit->begin - std::min(edit->begin, reach);
    Hunk hunk{floor + line_begin(text.substr(floor), edit->begin - floor)};
    std::size_t at = hunk.begin;
    do {
      hunk.text.append(text.substr(at, edit->begin - at)).append(edit->text);
      at = edit->end;
      const bool whole_lines = starts_line(at) && (hunk.text.empty() || hunk.text.ends_with('\n'));
      if (whole_lines || at >= hunk.end) hunk.end = whole_lines ? at : at + next_line(text.substr(at, reach), 0);
      ++edit;
    } while (edit != edits.end() && edit->begin <= hunk.end);
    hunk.text.append(text.substr(at, hunk.end - at));
    hunks.push_back(std::move(hunk));
  }
  return hunks;
}

Draft::Draft(std::string_view original) : original_(original) {
  const std::size_t first = original.find('\n');
  line_end_ = first != std::string_view::npos && first > 0 && original[first - 1] == '\r' ? "\r\n" : "\n";
  if (!original.ends_with('\n')) apply({{original.size(), original.size(), std::string(line_end_)}});
}

void Draft::apply(const Edits& edits, bool guess) {
  // Earlier changes and new edits, as ranges of today's text. Those that overlap become one change.
  struct Range {
    std::size_t begin;
    std::size_t end;
    // Both wrap around when they are negative.
    std::size_t earlier_growth;
    std::size_t new_growth;
    bool guess;
  };
  std::vector<Range> ranges;
  ranges.reserve(changes_.size() + edits.size());
  for (const Change& old : changes_) {
    ranges.push_back({old.begin, old.end, (old.end - old.begin) - (old.old_end - old.old_begin), 0, old.guess});
  }
  for (const Edit& edit : edits) {
    ranges.push_back({edit.begin, edit.end, 0, edit.text.size() - (edit.end - edit.begin), guess});
  }
  std::ranges::stable_sort(ranges, {}, [](const Range& range) { return std::pair(range.begin, range.end); });

  text_ = edited(text(), edits);
  changes_.clear();
  std::size_t earlier_growth = 0;
  std::size_t new_growth = 0;
  std::size_t end = 0;
  for (const Range& range : ranges) {
    if (range.begin >= end) {
      changes_.push_back({range.begin - earlier_growth, 0, range.begin + new_growth, 0, range.guess});
    }
    tangled_ = tangled_ || changes_.back().guess != range.guess;
    earlier_growth += range.earlier_growth;
    new_growth += range.new_growth;
    end = std::max(end, range.end);
    changes_.back().old_end = end - earlier_growth;
    changes_.back().end = end + new_growth;
  }
}

bool Draft::is_guessed(std::size_t begin, std::size_t end) const {
  const auto on_one_line = [&](std::size_t from, std::size_t to) {
    return from >= to || text().substr(from, to - from).find('\n') == std::string_view::npos;
  };
  return std::ranges::any_of(changes_, [&](const Change& change) {
    return change.guess && on_one_line(change.end, begin) && on_one_line(end, change.begin);
  });
}

std::size_t Draft::original_offset(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(changes_, offset, {}, &Change::begin);
  if (after == changes_.begin()) return offset;
  const Change& change = *std::prev(after);
  return offset < change.end ? change.old_begin : change.old_end + (offset - change.end);
}

Edits Draft::repairs() const {
  Draft last = *this;
  if (!original_.ends_with('\n') && text().ends_with(line_end_)) {
    last.apply({{text().size() - line_end_.size(), text().size(), ""}});
  }
  Edits edits;
  if (last.tangled_) return edits;
  for (const Change& change : last.changes_) {
    const std::string_view now = last.text().substr(change.begin, change.end - change.begin);
    if (!change.guess && now != original_.substr(change.old_begin, change.old_end - change.old_begin)) {
      edits.push_back({change.old_begin, change.old_end, std::string(now)});
    }
  }
  return edits;
}

}  // namespace usher::manifest
