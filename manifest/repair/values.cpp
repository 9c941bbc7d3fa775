// Repairs that leave an entry where it is.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "document/layout.h"
#include "manifest/repair/plan.h"

namespace usher::manifest {
namespace {

// What lines turn into between quotes.
std::string folded(std::string_view lines) {
  std::string text;
  for (const std::string_view line : split(lines, '\n')) {
    text.append(text.empty() ? "" : " ").append(trim(line));
  }
  return text;
}

using KeysAndValues = std::vector<std::pair<std::string_view, std::string_view>>;

std::optional<KeysAndValues::value_type> key_and_value(std::string_view text) {
  const std::size_t mark = text.find_first_of("=:");
  if (mark == std::string_view::npos) return std::nullopt;
  const std::string_view key = trim(text.substr(0, mark));
  std::string_view value = trim(text.substr(mark + 1));
  if (!annotation_key_error(key).empty() || value.starts_with('=') || value.starts_with("//") ||
      value.find('\n') != std::string_view::npos) {
    return std::nullopt;
  }
  if (value.size() > 1 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0]) {
    value = value.substr(1, value.size() - 2);
  }
  return std::pair(key, value);
}

// "a=b,c=d", one on each line, or "map[a:b c:d]" as a Go template prints it. Empty unless all of the text is that.
KeysAndValues keys_and_values(std::string_view text) {
  text = trim(text);
  const bool lines = text.find('\n') != std::string_view::npos;
  const bool go_map = text.starts_with("map[") && text.ends_with(']');
  if (go_map) text = text.substr(4, text.size() - 5);
  const char separator = go_map ? ' ' : ',';
  KeysAndValues entries;
  for (const std::string_view part : split(text, lines ? '\n' : separator)) {
    const auto entry = key_and_value(part);
    if (!entry || (!lines && entry->second.find_first_of("=:") != std::string_view::npos)) return {};
    entries.push_back(*entry);
  }
  return entries;
}

class MapMaker {
 public:
  MapMaker(const Source& source, const Value& value)
      : source_(source),
        value_(value),
        token_(source.tree.tape.resolved(value.origin())),
        map_(data_.add(nullptr, {}, Type::kObject)) {}

  std::optional<Plan> plan() {
    const Token* key = source_.tree.key_token(value_);
    if (key == nullptr || source_.tree.token(value_).style == Style::kAlias) return std::nullopt;
    if (!token_.in_flow) key_column_ = column_of(source_.text, key->begin);
    const bool made = value_.is_string() ? from_text() : value_.is_array() && from_list();
    if (!made || keys_.size() != map_.size()) return std::nullopt;
    return Plan{std::move(edits_), {replacing(value_, std::move(data_))}};
  }

 private:
  std::string add(std::string_view key, std::string_view value) {
    keys_.insert(key);
    data_.add(&map_, key, Type::kString, value);
    const bool json = source_.tree.tape.json;
    return fmt::format("{}: {}", spelt(key, json), spelt(value, json));
  }

  // A map that was turned into JSON once too often.
  KeysAndValues embedded_entries() {
    Tree tree;
    tree.read({value_.text(), true});
    KeysAndValues entries;
    for (const Value& member : tree.root().members()) {
      if (!member.is_string() || tree.tape.fault || !tree.duplicates.empty()) return {};
      entries.emplace_back(data_.keep(member.key()), data_.keep(member.text()));
    }
    return entries;
  }

  bool from_text() {
    const KeysAndValues entries = value_.text().starts_with('{') ? embedded_entries() : keys_and_values(value_.text());
    const bool own_line = leads_line(source_.text, token_.content);
    const std::size_t column = own_line ? column_of(source_.text, token_.content) : key_column_ + 2;
    const std::string gap = token_.in_flow ? ", " : fmt::format("{}{:{}}", source_.line_end, "", column);
    std::string text;
    for (const auto& [key, value] : entries) text += (text.empty() ? "" : gap) + add(key, value);
    if (token_.in_flow || own_line) {
      edits_.push_back({token_.content, token_.end, token_.in_flow ? "{" + text + "}" : text});
    } else {
      edits_.push_back({source_.text.find_last_not_of(" \t", token_.content - 1) + 1, token_.end, gap + text});
    }
    return !entries.empty();
  }

  // The item as entries of a map, in the same column.
  std::optional<std::string> entries_of(const Value& item) {
    if (item.is_string()) {
      const auto entry = key_and_value(item.text());
      return entry ? std::optional(add(entry->first, entry->second)) : std::nullopt;
    }
    const Value& name = item["name"].exists() ? item["name"] : item["key"];
    if (item["value"].exists() || item["operator"].exists()) {
      if (item.size() != 2 || !name.is_string() || !item["value"].is_set() || item["value"].size() > 0) return {};
      const Token& value = source_.tree.tape.resolved(item["value"].origin());
      const std::string_view written = value.written_in(source_.text);
      return add(name.text(), item["value"].is_string() ? value.text : written);
    }
    const Token& token = source_.tree.token(item);
    if (!item.is_object() || item.size() == 0 || token.style == Style::kAlias) return std::nullopt;
    for (const Value& member : item.members()) {
      keys_.insert(member.key());
      data_.copy(&map_, member.key(), member);
    }
    const std::size_t first = source_.tree.tape.tokens[item.origin() + 1].begin;
    const std::size_t last = source_.tree.tape.tokens[source_.tree.tape.children(item.origin()).back()].end;
    return std::string(source_.text.substr(first, last - first));
  }

  bool from_list() {
    const bool flow = token_.style == Style::kFlow;
    if (flow) edits_.push_back({token_.content, token_.content + 1, "{"});
    const std::size_t dash_column = flow ? 0 : column_of(source_.text, token_.content);
    const std::size_t column = dash_column > key_column_ ? dash_column : key_column_ + 2;
    for (const Value& item : value_.items()) {
      const Token& token = source_.tree.token(item);
      const std::optional<std::string> entries = entries_of(item);
      if (!entries) return false;
      if (flow) {
        edits_.push_back({token.begin, token.end, *entries});
        continue;
      }
      const std::size_t from = column_of(source_.text, token.begin);
      edits_.push_back({token.begin - from, token.end, std::string(column, ' ') + reindented(*entries, from, column)});
    }
    if (flow) edits_.push_back({token_.end - 1, token_.end, "}"});
    return true;
  }

  const Source& source_;
  const Value& value_;
  const Token& token_;
  Document data_;
  Value& map_;
  std::set<std::string_view> keys_;
  std::size_t key_column_ = 0;
  Edits edits_;
};

}  // namespace

DataChange replacing(const Value& node, Document value) {
  auto owner = std::make_shared<const Document>(std::move(value));
  return {DataChange::Action::kReplace, &node, {}, &owner->root(), owner};
}

std::optional<Plan> plan_quote(const Source& source, const Value& value) {
  const Token& token = source.tree.tape.resolved(value.origin());
  if (token.style != Style::kPlain && token.style != Style::kFlow) return std::nullopt;
  const std::string_view written = token.written_in(source.text);
  // Between quotes, a comment would become part of the value.
  const bool lines = written.find('\n') != std::string_view::npos;
  if (lines && written.find(" #") != std::string_view::npos) return std::nullopt;
  const std::string text = lines ? folded(written) : std::string(written);
  const std::size_t begin =
      std::min<std::size_t>(source.text.substr(0, token.content).find('!', token.begin), token.content);
  return Plan{{{begin, token.end, in_quotes(text, source.tree.tape.json)}},
              {{.action = DataChange::Action::kQuote, .node = &value, .text = text}}};
}

std::optional<Plan> plan_set(const Source& source, const Value& value, std::string_view json) {
  const Token& token = source.tree.token(value);
  Document data = parse_json(json);
  if (!value.is_string() || !data.root().is_string() || token.style > Style::kQuoted) return std::nullopt;
  const std::string text = spelt(data.root().text(), token.style == Style::kQuoted);
  return Plan{{{token.content, token.end, text}}, {replacing(value, std::move(data))}};
}

std::optional<Plan> plan_make_map(const Source& source, const Value& value) { return MapMaker(source, value).plan(); }

std::optional<Plan> plan_rename(const Source& source, const Value& entry, const std::string& key) {
  const Token* token = source.tree.key_token(entry);
  if (token == nullptr || (*entry.parent())[key].exists()) return std::nullopt;
  const std::size_t mark = token->style == Style::kQuoted ? 1 : 0;
  return Plan{{{token->content + mark, token->end - mark, key}}, {{DataChange::Action::kRename, &entry, {key}}}};
}

}  // namespace usher::manifest
