#include "manifest/recognise.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "diagnostic/rule_ids.h"
#include "document/layout.h"
#include "schema/schema.h"
#include "workload/kinds.h"

namespace usher::manifest {
namespace {

constexpr std::string_view kBlank = " \t\r\n";

// Where the text goes on after the comments that JavaScript has, and JSON has not.
std::size_t after_slash_comments(std::string_view text) {
  std::size_t end = 0;
  while (true) {
    const std::size_t at = std::min(text.find_first_not_of(kBlank, end), text.size());
    const std::size_t close = text.substr(at).starts_with("/*") ? text.find("*/", at) : std::string_view::npos;
    if (close == std::string_view::npos && !text.substr(at).starts_with("//")) return end == 0 ? 0 : at;
    end = close == std::string_view::npos ? next_line(text, at) : close + 2;
  }
}

// Which of an object's keys a document has at its top, in any case.
struct TopKeys {
  bool names_type = false;  // apiVersion or kind
  bool metadata = false;
  bool spec = false;

  void note(std::string_view from_key) {
    const std::string start = lower(from_key.substr(0, std::string_view("apiVersion").size()));
    names_type = names_type || start == "apiversion" || start.starts_with("kind");
    metadata = metadata || start.starts_with("metadata");
    spec = spec || start.starts_with("spec");
  }
};

// Quotes are not followed, since one may be lost.
TopKeys keys_within_braces(std::string_view text) {
  TopKeys keys;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '{' ? 1 : 0) - (text[at] == '}' ? 1 : 0);
    if (depth <= 1 && at > 0 && is_one_of(text[at - 1], "{,\"' \t\r\n") && is_letter_or_digit(text[at]))
      keys.note(text.substr(at));
  }
  return keys;
}

TopKeys top_keys(std::string_view text) {
  text.remove_prefix(after_slash_comments(text));
  TopKeys keys;
  std::size_t top = std::string_view::npos;
  for (std::size_t at = 0, end = 0; at < text.size() && !(keys.names_type && keys.metadata && keys.spec);
       at = end + 1) {
    // To YAML, a carriage return alone ends a line too.
    const auto start = text.begin() + at;
    const std::string_view line(start, std::find_if(start, text.end(), [](char c) { return c == '\n' || c == '\r'; }));
    end = at + line.size();
    const std::size_t indent = line.find_first_not_of(" \t");
    if (indent == std::string_view::npos || line[indent] == '#' || line.starts_with("```")) continue;
    const std::string_view rest = line.substr(indent);
    if (line.starts_with("---")) {
      keys.names_type = keys.names_type || line.find("apiVersion") != std::string_view::npos;
    } else if (top == std::string_view::npos && rest[0] == '{' && !rest.starts_with("{%") && !rest.starts_with("{{")) {
      return keys_within_braces(text.substr(at));
    } else if (top = std::min(top, indent); indent == top) {
      keys.note(rest.substr(std::min(rest.find_first_not_of("\"'"), rest.size())));
    }
  }
  return keys;
}

const Value* entry_meant_as(const Value& object, std::string_view key) {
  for (const Value& entry : object.members()) {
    if (entry.is_string() && edit_distance(lower(entry.key()), lower(key), 1) <= 1) return &entry;
  }
  return nullptr;
}

// The values that the missing one of apiVersion and kind could have, if the object is a workload.
std::vector<std::string_view> values_that_fit(std::string_view api_version, std::string_view kind_name) {
  std::vector<std::string_view> values;
  for (const Kind& kind : built_in_kinds()) {
    if (!api_version.empty() && kind.group == group_of(api_version)) values.push_back(kind.name);
    if (lower(kind.name) != lower(kind_name)) continue;
    std::ranges::copy(schema::api_versions_of(kind.group, kind.name), std::back_inserter(values));
  }
  return values;
}

// The value with which the rules find least to fault.
std::string_view likeliest(const std::vector<std::string_view>& values, const Value& object, std::string_view key,
                           const Rules& rules) {
  const auto faults_with = [&](std::string_view value) {
    const FieldEdit edit{.path = FieldPath().child(key), .json = in_quotes(value, true)};
    const std::optional<EditedObject> whole = with_edits(object, {&edit, 1});
    return whole ? rules.judge(whole->document.root(), rules.text).findings.size()
                 : std::numeric_limits<std::size_t>::max();
  };
  return *std::ranges::min_element(values, {}, faults_with);
}

Edit entry_before(const Source& source, const Token& next_key, std::string_view key, std::string_view value) {
  const bool json = source.tree.tape.json;
  const std::string entry = fmt::format("{}: {}", spelt(key, json), spelt(value, json));
  const std::string new_line = fmt::format("{}{:{}}", source.line_end, "", column_of(source.text, next_key.begin));
  const std::string gap = !next_key.in_flow                         ? new_line
                          : leads_line(source.text, next_key.begin) ? ',' + new_line
                                                                    : ", ";
  return {next_key.begin, next_key.begin, entry + gap};
}

std::optional<Unrecognised> fault_in_key(const Source& source, const Value& object, std::string_view key,
                                         const Rules& rules) {
  const Value* api_version = entry_meant_as(object, "apiVersion");
  const Value* kind = entry_meant_as(object, "kind");
  const Value* written = key == "kind" ? kind : api_version;
  Finding finding{.rule = rule_id::kUnknownKind, .path = FieldPath().child(key)};
  if (api_version != nullptr && kind != nullptr) {
    const Token* token = source.tree.key_token(*written);
    if (token == nullptr || object[key].exists()) return std::nullopt;
    finding.message = fmt::format("the object has no {}: {} is another key to Kubernetes", key, quote(written->key()));
    finding.hint = fmt::format("write {}", quote(key));
    return {{{finding, token->content, token->end},
             {{token->content, token->end, spelt(key, source.tree.tape.json)}},
             true}};
  }
  const Value* other = key == "kind" ? api_version : kind;
  if (other == nullptr || !object["spec"].is_object()) return std::nullopt;
  const std::vector<std::string_view> values =
      key == "kind" ? values_that_fit(other->text(), "") : values_that_fit("", other->text());
  const Token* place = source.tree.key_token(object[key].exists() ? object[key] : *other);
  if (values.empty() || place == nullptr) return std::nullopt;
  finding.message = fmt::format("the object has no {}, so kubectl refuses it", key);
  // The core group has many kinds that are no workload.
  if (other->text() == "v1" && !object.at("spec.containers").exists()) return {{{finding, place->content, place->end}}};
  const std::string_view value = likeliest(values, object, key, rules);
  finding.hint = fmt::format("it looks like {}: {}", key, value);
  if (object[key].exists()) return {{{finding, place->content, place->end}}};
  return {{{finding, place->content, place->end}, {entry_before(source, *place, key, value)}}};
}

}  // namespace

bool looks_like_manifest(std::string_view text) {
  const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
  const bool has_both = has("apiVersion") && has("kind");
  if (!has_both && !has("metadata")) return false;
  // A playbook or a chart's values hold objects further in. Damage moves one of the two keys at most.
  return std::ranges::any_of(split_documents(text), [&](const Piece& piece) {
    const TopKeys keys = top_keys(piece.text);
    return keys.names_type && (has_both || (keys.metadata && keys.spec));
  });
}

std::optional<Unrecognised> find_comment_before_json(std::string_view text) {
  const std::size_t end = after_slash_comments(text);
  if (end == 0 || !text.substr(end).starts_with('{')) return std::nullopt;
  const std::size_t begin = text.find('/');
  const Finding finding{.rule = rule_id::kSyntax,
                        .message = "JSON has no comments, so kubectl does not find the object after this one"};
  return {{{finding, begin, begin + 2}, {{0, end, ""}}}};
}

std::optional<Unrecognised> find_unnamed_type(const Source& source, const Value& object, const Rules& rules) {
  for (const std::string_view key : {"apiVersion", "kind"}) {
    if (!object[key].text().empty() || !object["metadata"].is_object()) continue;
    if (std::optional<Unrecognised> fault = fault_in_key(source, object, key, rules)) return fault;
  }
  return std::nullopt;
}

}  // namespace usher::manifest
