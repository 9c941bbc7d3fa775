#pragma once

#include <string>
#include <string_view>

#include "document/tree.h"
#include "manifest/examine.h"
#include "model/json.h"
#include "validators/decide.h"

namespace usher::testing {

// The real rules, with no cluster. Most texts here are fragments, so the rules about whole pods are off.
inline const manifest::Rules& default_rules() {
  static const model::Policy policy{.severities = {{"pod", model::Severity::kOff}}};
  static const model::ClusterView view;
  static const manifest::Rules rules{[](const model::Value& object, manifest::Unfinished) {
                                       return validators::decide({.object = &object}, {policy, view});
                                     },
                                     [](const model::Finding& finding, const model::Value& object) {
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
    if (tree.root().is_set()) json += (json.empty() ? "" : "\n") + model::to_json(tree.root());
  }
  return json;
}

}  // namespace usher::testing
