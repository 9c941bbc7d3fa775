#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "document/tree.h"
#include "manifest/examine.h"
#include "validators/decide.h"

namespace usher::testing {

// The real rules, with no cluster. Most texts here are fragments, so the rules about whole pods are off.
inline const manifest::Rules& default_rules() {
  static const Policy policy{.severities = {{"pod", Severity::kOff}}};
  static const ClusterView view;
  static const manifest::Rules rules{
      [](const Value& object, manifest::Unfinished text) {
        return validators::decide(
            {.object = &object, .has_placeholders = text.has_placeholders, .is_partial = text.is_partial},
            {policy, view});
      },
      [](const Finding& finding, const Value& object) {
        return validators::grade_file_finding(finding, object, policy);
      }};
  return rules;
}

inline std::string fixed(std::string_view text) {
  return manifest::edited(text, manifest::find_repairs(text, default_rules()).edits);
}

// One line of JSON for each document, or "refused".
inline std::string data_as_json(std::string_view text) {
  std::string json;
  document::Tree tree;
  for (const document::Piece& piece : document::split_documents(text)) {
    tree.read(piece);
    if (tree.tape.refused()) return "refused";
    if (tree.root().is_set()) json += (json.empty() ? "" : "\n") + to_json(tree.root());
  }
  return json;
}

}  // namespace usher::testing
