#include "validators/submitted.h"

#include <fmt/core.h>

#include <algorithm>

#include "validators/decide.h"
#include "workload/path.h"

namespace usher::validators {
namespace {

FieldPath appended(FieldPath start, const FieldPath& rest) {
  for (const FieldPath::Step& step : rest.steps()) {
    const auto* key = std::get_if<std::string>(&step);
    start = key != nullptr ? std::move(start).child(*key) : start.item(std::get<std::size_t>(step));
  }
  return start;
}

void move_below(const std::string& pointer, Patch& patch) {
  for (PatchStep& step : patch) {
    step.pointer.insert(0, pointer);
    if (step.action == PatchStep::Action::kMove) step.value.insert(0, pointer);
  }
}

// No edit or patch reaches into a string, so there a remedy keeps only its words.
void move_below(const FieldPath& place, bool is_in_string, Finding& finding) {
  finding.path = appended(place, finding.path);
  finding.pod_sets.clear();
  for (Remedy& remedy : finding.remedies) {
    if (is_in_string) {
      remedy.edits.clear();
      remedy.patch.clear();
      remedy.sure = false;
    }
    for (FieldEdit& edit : remedy.edits) {
      edit.path = appended(place, edit.path);
      edit.destination = appended(place, edit.destination);
    }
    move_below(place.pointer(), remedy.patch);
  }
}

// The service account as which the workload's own pod will create the object. Nothing if that is not known yet.
std::optional<User> account_that_submits(const Workload& workload, const Value& submitted) {
  const Value& field = submitted.built_from() != nullptr ? *submitted.built_from() : submitted;
  std::string_view name;
  for (const std::string& path : workload.kind->submits_as) {
    if (name.empty()) name = first_at(field, path, {*workload.object}).string();
  }
  if (workload.kind->is_run_by_others || has_parameter(name, workload.kind->parameters)) return std::nullopt;
  return User{fmt::format("system:serviceaccount:{}:{}", workload.namespace_name, name.empty() ? "default" : name),
              {"system:serviceaccounts", fmt::format("system:serviceaccounts:{}", workload.namespace_name),
               "system:authenticated"}};
}

// On an update, the object that stood in the same place, or else the first of the same kind.
const Value& earlier_version(const Workload& workload, const Workload& before, std::size_t position) {
  const auto is_like_it = [&](const Value* old) {
    return (*old)["kind"].text() == (*workload.submitted[position])["kind"].text();
  };
  if (position < before.submitted.size() && is_like_it(before.submitted[position])) return *before.submitted[position];
  const auto found = std::ranges::find_if(before.submitted, is_like_it);
  return found == before.submitted.end() ? Value::absent() : **found;
}

Decision decide_one(const Workload& workload, const Kind& kind, Request request, const Context& context) {
  // The object is filled in by this workload's controller. What it submits in turn is judged when that is created.
  Kind filled_in = kind;
  filled_in.parameters.insert(filled_in.parameters.end(), workload.kind->parameters.begin(),
                              workload.kind->parameters.end());
  filled_in.submits.clear();
  request.kind = &filled_in;
  request.namespace_name = workload.namespace_name;
  std::optional<User> account;
  if (!workload.kind->submits_as.empty()) {
    account = account_that_submits(workload, *request.object);
    request.user = account ? &*account : nullptr;
  }
  if (!has_parameter(request.object->at("metadata.namespace").text(), filled_in.parameters)) {
    return decide(request, context);
  }
  return decide(request, {.policy = context.policy, .cluster = ClusterView(), .only_access = context.only_access});
}

template <class Item>
void add_all(std::vector<Item>& to, std::vector<Item>& items) {
  std::ranges::move(items, std::back_inserter(to));
}

}  // namespace

void judge_submitted(const Workload& workload, const Workload* before, const Request& request, const Context& context,
                     Decision& decision) {
  // The search for advice is bounded for each object, so only the first few get any.
  int advice_left = 3;
  for (std::size_t i = 0; i < workload.submitted.size(); ++i) {
    const Value& object = *workload.submitted[i];
    const Kind* kind = find_kind(object["apiVersion"].string(), object["kind"].string(), context.policy.kinds);
    if (kind == nullptr) continue;
    Request inner = request;
    inner.object = &object;
    inner.old_object = before == nullptr ? &Value::absent() : &earlier_version(workload, *before, i);
    inner.operation = inner.old_object->exists() ? Operation::kUpdate : Operation::kCreate;
    inner.wants_advice = request.wants_advice && advice_left > 0;
    Decision own = decide_one(workload, *kind, inner, context);
    if (!own.findings.empty()) --advice_left;

    const FieldPath place = workload.path_of(object);
    const bool is_in_string = object.built_from() != nullptr;
    for (Finding& finding : own.findings) move_below(place, is_in_string, finding);
    decision.verdict = std::max(decision.verdict, own.verdict);
    if (decision.help.empty()) decision.help = own.help;
    decision.omitted_findings += own.omitted_findings;
    add_all(decision.findings, own.findings);
    add_all(decision.rests_on, own.rests_on);
    add_all(decision.failed_rules, own.failed_rules);
    // What a pod submits comes to the webhook itself, and is patched then.
    if (is_in_string || !workload.kind->submits_as.empty()) continue;
    if (decision.queue.empty()) decision.queue = own.queue;
    move_below(place.pointer(), own.patch);
    add_all(decision.patch, own.patch);
    add_all(decision.notices, own.notices);
  }
  std::ranges::stable_partition(decision.findings, [](const auto& one) { return one.severity == Severity::kError; });
  const std::size_t shown = std::min(decision.findings.size(), Decision::kMostFindings);
  decision.omitted_findings += decision.findings.size() - shown;
  decision.findings.resize(shown);
  if (decision.refuses()) {
    decision.patch.clear();
    decision.notices.clear();
  }
}

}  // namespace usher::validators
