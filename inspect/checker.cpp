#include "inspect/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/keys.h"
#include "base/text.h"
#include "cluster/parameters.h"
#include "diagnostic/remedy_builder.h"
#include "document/tree.h"
#include "inspect/live/dry_runner.h"
#include "validators/decide.h"
#include "validators/rule.h"
#include "view/admission_policies.h"

namespace usher::inspect {
namespace {

void turn_off(const std::string& pattern, Policy& policy) {
  const std::vector<std::string_view> ids = validators::RuleSet(policy).ids();
  const auto is_named = [&](std::string_view id) { return validators::names_rule(pattern, id); };
  if (std::ranges::none_of(ids, is_named)) {
    const std::vector<std::string_view> near = nearest_names(pattern, ids);
    throw std::runtime_error(fmt::format("--ignore: no rule or family is called {}; {}", quote(pattern),
                                         near.empty() ? "see `usher rules`" : "perhaps " + list_of(near)));
  }
  for (const std::string_view id : ids) {
    if (!is_named(id)) continue;
    policy.severities[std::string(id)] = Severity::kOff;
    for (NamespaceRules& entry : policy.namespace_rules) entry.severities[std::string(id)] = Severity::kOff;
  }
}

// A document's first line that is neither empty, a comment nor "---".
std::string_view first_words(std::string_view document) {
  for (const std::string_view written : split(document, '\n')) {
    const std::string_view line = trim(written);
    if (!line.empty() && !line.starts_with('#') && !line.starts_with("---")) return line;
  }
  return document;
}

}  // namespace

Checker::Checker(const Settings& settings, const std::set<std::string>& namespaces) {
  const Inputs& inputs = settings.inputs;
  std::optional<Policy> policy = find_policy(inputs);
  Basis basis{.user = user_of(inputs),
              .namespace_name = namespace_of(inputs),
              .waives_as_webhook = policy && reads_live(inputs)};
  if (policy) basis.policy = std::move(*policy);
  for (const std::string& pattern : settings.ignored) turn_off(pattern, basis.policy);
  if (auto store = load_store(inputs, {.namespaces = namespaces, .with_names = true}, basis.unread)) {
    store_ = std::make_shared<cluster::Store>(std::move(*store));
  }
  view_ = store_ ? store_->view() : std::make_shared<const ClusterView>();
  if (settings.submits_dry_runs && reads_live(inputs)) dry_runner_ = live::make_dry_runner(inputs.cluster);
  basis_ = std::make_shared<const Basis>(std::move(basis));
  rules_ = validators::RuleSet(basis_->policy);
}

Checker Checker::with(std::span<const Brought> objects) {
  Checker checker = *this;
  if (objects.empty()) return checker;
  checker.store_ = std::make_shared<cluster::Store>(store_ ? store_->fork() : cluster::Store());
  for (const Brought& brought : objects) add_on_top(*checker.store_, brought.object->root(), brought.namespace_name);
  const std::vector<cluster::ParameterName> parameters = cluster::parameter_names(*checker.store_);
  for (const Brought& brought : objects) {
    const Value& object = brought.object->root();
    // The cluster would answer a dry run by the policy that these files replace.
    if (cluster::put_if_parameter(*checker.store_, object, parameters, brought.namespace_name) ||
        object["kind"].text().starts_with(AdmissionPolicy::kCollection.kind)) {
      checker.dry_runner_ = nullptr;
    }
  }
  checker.view_ = checker.store_->view();
  return checker;
}

Checker Checker::with(const validators::PodGroups& pod_groups) const {
  Checker checker = *this;
  checker.pod_groups_ = std::make_shared<const validators::PodGroups>(pod_groups);
  return checker;
}

Checker Checker::with(const Contents& contents) {
  std::vector<Brought> objects;
  objects.reserve(contents.cluster_objects.size());
  for (const auto& object : contents.cluster_objects) objects.push_back({object, namespace_name()});
  return with(objects).with(contents.pod_groups);
}

Checked Checker::check(std::string_view text, manifest::Unfinished unfinished) const {
  Checked checked;
  manifest::Rules rules = rules_for(unfinished);
  rules.judge = [&, judge = rules.judge](const Value& object, manifest::Unfinished state) {
    Decision decision = judge(object, state);
    if (decision.kind.empty() && !decision.judged && object["kind"].is_string())
      checked.kinds_passed_over.emplace(object["kind"].text());
    return decision;
  };
  checked.found = manifest::check(text, rules);
  return checked;
}

manifest::Repairs Checker::find_repairs(std::string_view text, manifest::Unfinished unfinished) const {
  return manifest::find_repairs(text, rules_for(unfinished));
}

bool Checker::is_waived_by(std::string_view name, std::string_view rule) const {
  if (!validators::names_rule(name, rule)) return false;
  const validators::Rule* known = rules().find(rule);
  if (known == nullptr || known->guards_access) return false;
  const auto names_it = [&](std::string_view pattern) { return validators::names_rule(pattern, rule); };
  return !basis_->waives_as_webhook || known->needs == validators::Needs::kFile ||
         std::ranges::any_of(policy().waivable, names_it);
}

manifest::Rules Checker::rules_for(manifest::Unfinished unfinished) const {
  return {
      .judge = std::bind_front(basis_->waives_as_webhook ? &Checker::decide_as_webhook_waives : &Checker::decide, this),
      .grade = [this](const Finding& finding,
                      const Value& object) { return validators::grade_file_finding(finding, object, policy()); },
      .is_waived_by = std::bind_front(&Checker::is_waived_by, this),
      .text = unfinished};
}

Decision Checker::decide(const Value& object, manifest::Unfinished unfinished) const {
  return validators::decide({.object = &object,
                             .namespace_name = namespace_name(),
                             .user = basis_->user ? &*basis_->user : nullptr,
                             .has_placeholders = unfinished.has_placeholders,
                             .is_partial = unfinished.is_partial},
                            {.policy = policy(),
                             .cluster = *view_,
                             .pod_groups = pod_groups_.get(),
                             .dry_runner = dry_runner_.get(),
                             .rules = rules_});
}

// In a file any waiver counts, so this judges a copy whose annotation names only the rules that the policy allows.
Decision Checker::decide_as_webhook_waives(const Value& object, manifest::Unfinished unfinished) const {
  const Value& annotation = object.at("metadata.annotations")[keys::kIgnore];
  if (!annotation.is_string()) return decide(object, unfinished);
  std::vector<std::string_view> allowed;
  std::vector<std::string_view> refused;
  for (const std::string_view id : rules().ids()) {
    for (const std::string_view name : split(annotation.text(), ',')) {
      if (validators::names_rule(trim(name), id)) (is_waived_by(trim(name), id) ? allowed : refused).push_back(id);
    }
  }
  const FieldEdit edit{.path = FieldPath::of(annotation, object),
                       .json = json_string(fmt::format("{}", fmt::join(allowed, ",")))};
  const std::optional<EditedObject> copy = with_edits(object, {&edit, 1});
  Decision decision = decide(copy ? copy->document.root() : object, unfinished);
  for (Finding& finding : decision.findings) {
    if (!contains(refused, finding.rule)) continue;
    finding.message += "; the annotation does not waive this, as the policy does not list it as waivable";
  }
  return decision;
}

std::string why_not_objects(std::string_view text) {
  bool is_empty = true;
  document::Tree tree;
  for (const document::Piece& piece : document::split_documents(text)) {
    tree.read(piece);
    const Value& root = tree.root();
    if (!root.is_set() && !tree.tape.refused()) continue;
    is_empty = false;
    if (tree.tape.refused() || (root["apiVersion"].is_string() && root["kind"].is_string())) continue;
    const std::string_view words = first_words(piece.text);
    return fmt::format("line {} starts a document without apiVersion and kind: {}",
                       std::count(text.data(), words.data(), '\n') + 1, quote(words));
  }
  return is_empty ? "there is no object in it" : "";
}

}  // namespace usher::inspect
