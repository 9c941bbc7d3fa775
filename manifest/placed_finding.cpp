#include "manifest/placed_finding.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "diagnostic/remedy_builder.h"
#include "diagnostic/rule_ids.h"
#include "document/layout.h"
#include "manifest/budget.h"
#include "manifest/inside_string.h"
#include "manifest/placeholders.h"
#include "manifest/syntax/other_homes.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

std::optional<Plan> plan_repair(const Source& source, const Value& object, const Value& field,
                                const FieldEdit& repair) {
  switch (repair.action) {
    case FieldEdit::Action::kQuote: return plan_quote(source, field);
    case FieldEdit::Action::kSet: return plan_set(source, field, repair.json);
    case FieldEdit::Action::kMakeMap: return plan_make_map(source, field);
    case FieldEdit::Action::kRename: return plan_rename(source, field, repair.key);
    case FieldEdit::Action::kMove: return plan_move(source, field, object, repair.destination);
    default: return std::nullopt;
  }
}

// A rule sees `true` where the file says `yes`.
void show_as_written(const Source& source, const Value& value, Finding& finding) {
  const Token& token = source.tree.tape.resolved(value.origin());
  const std::string_view written = token.written_in(source.text);
  Remedy& remedy = *std::ranges::find(finding.remedies, true, &Remedy::sure);
  if (token.style == Style::kFlow) {
    finding.hint = remedy.text = "without quotes, brackets make a list or a map: put the whole value in quotes";
  }
  if (token.style != Style::kPlain || written == value.text()) return;
  finding.hint = remedy.text = fmt::format("without quotes, kubectl reads {} as {}: write {}",
                                           shorten(printable(written), 60), value.text(), quote(written));
}

// A patch may also resolve other findings, so each value that it quotes gets the spelling that it has in the file.
void patch_as_written(const Source& source, const Value& object, Remedy& remedy) {
  for (const FieldEdit& edit : remedy.edits) {
    if (edit.action != FieldEdit::Action::kQuote) continue;
    const Value& field = edit.path.find(object);
    const auto step = std::ranges::find(remedy.patch, edit.path.pointer(), &PatchStep::pointer);
    if (!field.exists() || step == remedy.patch.end()) continue;
    const Token& token = source.tree.tape.resolved(field.origin());
    if (token.style == Style::kPlain) step->value = json_string(token.written_in(source.text));
  }
}

// For a message: the value if it is short enough to tell two apart.
std::string value_words(const Source& source, std::uint32_t value) {
  const Token& token = source.tree.tape.resolved(value);
  if (token.type == Type::kObject) return "map";
  if (token.type == Type::kArray) return "list";
  return "value " + quote(token.type == Type::kString ? token.text : token.written_in(source.text));
}

// Whether the key follows one with nothing after its colon, from under which it may have slipped.
bool follows_empty_key(const Tape& tape, const Duplicate& duplicate) {
  const Token& above = tape.tokens[duplicate.later - 2];
  return duplicate.later - 2 != duplicate.earlier && above.type == Type::kNull && above.begin == above.end;
}

// Two lists of volumes may be meant as one. Two lists of arguments, joined, are another command.
bool is_list_of_maps(const Value& value) {
  return value.is_array() && std::ranges::all_of(value.items(), &Value::is_object);
}

std::string duplicate_hint(const Duplicate& duplicate, bool equal, bool mergeable, bool lists) {
  const Value* list = duplicate.map->parent();
  if (equal) return "one of the two is enough";
  if (mergeable || lists) return fmt::format("write the {} of both under one key", lists ? "items" : "entries");
  if (list != nullptr && list->is_array()) return "keep the one that is meant, or start a new item with \"- \"";
  return "keep the one that is meant";
}

}  // namespace

PlacedFinding place_finding(const Source& source, const Value& object, Finding finding) {
  const Value& node = finding.path.nearest(object);
  const bool exists = finding.path.find(object).exists();
  const Token* token = &source.tree.token(node);
  const bool has_own_line = token->style == Style::kBlock || token->begin == token->end;
  if (const Token* key = source.tree.key_token(node); key != nullptr && (!exists || finding.at_key || has_own_line)) {
    token = key;
  }
  PlacedFinding placed{std::move(finding), token->content, token->end};
  if (const auto inside =
          find_inside_string(source.text, source.tree, object, placed.finding.path, placed.finding.at_key)) {
    std::tie(placed.begin, placed.end) = *inside;
  }
  for (Remedy& remedy : placed.finding.remedies) patch_as_written(source, object, remedy);
  if (const Remedy* remedy = sure_remedy(placed.finding); remedy != nullptr && remedy->edits.size() == 1) {
    const FieldEdit& edit = remedy->edits.front();
    const Value& field = edit.path.find(object);
    if (field.exists()) placed.plan = plan_repair(source, object, field, edit);
    if (field.exists() && edit.action == FieldEdit::Action::kQuote) show_as_written(source, field, placed.finding);
    if (field.exists() && is_field_one_level_up(field)) {
      placed.plan.reset();
      placed.finding.hint += fmt::format("\nor else: it belongs beside \"{}:\"", printable(field.parent()->key()));
    }
  }
  if (std::optional<Plan> plan = exists && placed.finding.at_key ? plan_unglue(source, node) : std::nullopt) {
    placed.finding.message = fmt::format("{} and its first entry are on one line, and are read as one key",
                                         quote(node.key().substr(0, node.key().find(':') + 1)));
    placed.finding.hint = "a map's entries start on the next line";
    placed.plan = std::move(plan);
  }
  return placed;
}

bool may_join_branches(const Source& source, const Value& object, const PlacedFinding& placed) {
  if (placed.finding.is_about_form) return false;
  // A rule points at the second of two entries of a map, or at a field in the second of two items of a list.
  const std::size_t begin = source.tree.token(placed.finding.path.parent().parent().nearest(object)).begin;
  return begin < placed.begin && has_branches(source.text.substr(begin, placed.begin - begin));
}

std::vector<PlacedFinding> duplicate_findings(const Source& source) {
  const Tape& tape = source.tree.tape;
  std::vector<PlacedFinding> findings;
  // Where two values disagree a line such as "- name: b" may be lost, and the equal ones are no duplicates either.
  std::unordered_set<const Value*> doubtful;
  std::unordered_set<const Value*> seen;
  for (const Duplicate& duplicate : source.tree.duplicates) {
    const Document earlier = data_of(tape, duplicate.earlier);
    const Document later = data_of(tape, duplicate.later);
    const bool equal = same_data(earlier.root(), later.root());
    const bool loses_nothing =
        equal || ((later.root().is_object() || later.root().is_array()) && !earlier.root().is_set());
    const bool mergeable = can_merge(earlier.root(), later.root());
    const std::string_view parent = duplicate.map->key();
    const bool may_have_slipped = follows_empty_key(tape, duplicate);
    if (!mergeable || may_have_slipped || parent == "limits" || parent == "requests") doubtful.insert(duplicate.map);
    // Under a name such as "Master:", several fields that stand twice are those of a second name, whose line is lost.
    if (!seen.insert(duplicate.map).second && !parent.empty() && usual_field(parent) == nullptr)
      doubtful.insert(duplicate.map);

    const Token& key = tape.tokens[duplicate.later - 1];
    const std::string_view name = tape.resolved(duplicate.later - 1).text;
    const std::string effect =
        equal ? ", with the same value"
              : fmt::format(", and kubectl silently drops the first {}", value_words(source, duplicate.earlier));
    findings.push_back(
        {{rule_id::kDuplicateKey, loses_nothing ? Severity::kWarning : Severity::kError,
          FieldPath::of(*duplicate.map, source.tree.root()).child(name),
          fmt::format("{} occurs twice in one map{}", quote(name), effect),
          duplicate_hint(duplicate, equal, mergeable, is_list_of_maps(earlier.root()) && is_list_of_maps(later.root())),
          true},
         key.content,
         key.end});
    if (may_have_slipped) findings.back().finding.hint += ", or indent it under the empty key above it";
  }
  for (std::size_t at = 0, planned = 0; at < findings.size() && planned < Budget::kMostRepairs; ++at) {
    const Duplicate& duplicate = source.tree.duplicates[at];
    if (doubtful.contains(duplicate.map)) continue;
    findings[at].plan = plan_duplicate(source, duplicate);
    planned += findings[at].plan ? 1 : 0;
  }
  return findings;
}

}  // namespace usher::manifest
