#include "inspect/audit/audit.h"

#include <fmt/format.h>

#include "inspect/live/stored.h"
#include "validators/decide.h"
#include "workload/kueue_treatment.h"

namespace usher::inspect::audit {
namespace {

using Purpose = Audit::Purpose;

Judged identified(const Kind& kind, const stuck::Member* member, const Value& object, Decision decision) {
  return {&kind, member, std::string(object["apiVersion"].text()), std::string(object.at("metadata.uid").text()),
          std::move(decision)};
}

class Auditor {
 public:
  Auditor(live::Api& api, Audit& audit) : api_(api), audit_(audit), policy_(audit.policy.policy) {}

  void run() {
    cluster::Store store = read_store();
    audit_.view = store.view();
    std::vector<Document> added;
    if (audit_.purpose == Purpose::kChange) {
      added = apply_change(audit_.change,
                           audit_.namespace_name.empty() ? api_.default_namespace() : audit_.namespace_name, store);
      changed_view_ = store.view();
    }
    judge_workloads();
    if (audit_.purpose == Purpose::kFindings) audit_.stale_waivers = waivers_.stale(audit_.namespace_name);
    if (audit_.purpose != Purpose::kReadiness) judge_kueue_objects(store, added);
    if (audit_.purpose == Purpose::kFindings) find_stuck_workloads();
  }

 private:
  cluster::Store read_store() {
    const std::string& namespace_name = audit_.namespace_name;
    cluster::ReadScope scope{.prefers_all = true};
    if (!namespace_name.empty()) scope = {.namespaces = {namespace_name}, .with_names = true, .may_be_empty = true};
    cluster::Store store = api_.read_store(audit_.gaps, scope, [&](const Collection& collection, const Value* object) {
      if (collection.group != kKueueGroup) return;
      std::vector<Document>& objects = kueue_objects_[collection.kind];
      object == nullptr ? objects.clear() : void(objects.emplace_back().copy(nullptr, {}, *object));
    });
    if (!namespace_name.empty() && store.known(Namespace::kCollection) &&
        store.stored(object_name<Namespace>(namespace_name)).empty()) {
      throw std::runtime_error(fmt::format("the cluster has no namespace {}", quote(namespace_name)));
    }
    return store;
  }

  bool is_left_out(std::string_view namespace_name) const {
    const auto& selector = audit_.policy.namespace_selector;
    return audit_.namespace_name.empty() &&
           (live::is_system_namespace(namespace_name) ||
            (selector && selects_namespace(*selector, namespace_name, *audit_.view) == false));
  }

  void try_change(const Value& after, Judged& judged) const {
    if (live::decide_stored(after, policy_, *changed_view_, false).verdict == judged.decision.verdict) return;
    judged.after_change = live::decide_stored(after, policy_, *changed_view_);
  }

  void add_patch_and_waivers(const Value& object, Judged& judged) const {
    Decision mutation = validators::decide(
        {.door = validators::Door::kMutate, .object = &object, .wants_advice = false}, {policy_, *audit_.view});
    const auto adds = [](const PatchStep& step) { return step.action != PatchStep::Action::kRemove; };
    if (std::ranges::any_of(mutation.patch, adds)) judged.patch = std::move(mutation.patch);
    judged.notices = std::move(mutation.notices);
    for (const std::string_view waiver : split(object.at("metadata.annotations")[keys::kIgnore].text(), ',')) {
      if (!trim(waiver).empty()) judged.waivers.emplace_back(trim(waiver));
    }
  }

  void judge(const stuck::Member& member, const Value& object) {
    if (member.is_finished && audit_.purpose != Purpose::kReadiness) return;
    if (is_left_out(member.namespace_name) || validators::has_judged_owner(object, policy_)) return;
    const bool wants_advice = audit_.purpose == Purpose::kFindings;
    Judged judged =
        identified(*member.kind, &member, object, live::decide_stored(object, policy_, *audit_.view, wants_advice));
    if (!judged.decision.judged) return;
    if (audit_.purpose == Purpose::kChange) try_change(object, judged);
    if (audit_.purpose == Purpose::kFindings) {
      add_patch_and_waivers(object, judged);
      waivers_.add(object, judged.decision, *audit_.view);
    }
    audit_.objects.push_back(std::move(judged));
  }

  void judge_workloads() {
    std::vector<Judged>& objects = audit_.objects;
    const auto start_over = [&](const Kind& kind) {
      while (!objects.empty() && objects.back().kind == &kind) objects.pop_back();
    };
    const auto visit = [&](const stuck::Member& member, const Value& object) { judge(member, object); };
    const std::size_t first_gap = audit_.gaps.size();
    if (!audit_.inventory.read(api_, policy_, audit_.namespace_name, audit_.gaps, visit, start_over)) {
      throw std::runtime_error("cannot list any kind of workload: " + audit_.gaps[first_gap].cause);
    }
    audit_.workloads = objects.size();
  }

  // `store` is as the change leaves it.
  void judge_kueue_objects(const cluster::Store& store, const std::vector<Document>& added) {
    const auto key_of = [](const Value& object) {
      return fmt::format("{} {} {}", object["kind"].text(), object.at("metadata.namespace").text(),
                         object.at("metadata.name").text());
    };
    std::map<std::string, const Value*> replacements;
    for (const Document& object : added) replacements[key_of(object.root())] = &object.root();
    for (const auto& [name, objects] : kueue_objects_) {
      const Kind& kind = audit_.kueue_kinds[name] = {.group = std::string(kKueueGroup), .name = std::string(name)};
      for (const Document& document : objects) {
        const Value& object = document.root();
        Judged judged = identified(kind, nullptr, object, live::decide_stored(object, policy_, *audit_.view));
        const auto replacement = replacements.find(key_of(object));
        if (changed_view_ && !store.stored(cluster::Store::name_of(*cluster::collection_of(object), object)).empty()) {
          try_change(replacement == replacements.end() ? object : *replacement->second, judged);
        }
        if (!judged.decision.findings.empty() || judged.after_change) audit_.objects.push_back(std::move(judged));
      }
    }
  }

  void find_stuck_workloads() {
    for (Judged& judged : std::span(audit_.objects).first(audit_.workloads)) {
      const Decision prediction = live::as_prediction(judged.decision, policy_);
      stuck::Situation situation =
          stuck::situation_of(*judged.member, {audit_.inventory, *audit_.view, prediction, audit_.now});
      if (situation.main().state <= stuck::State::kWaiting) judged.situation = std::move(situation);
    }
  }

  live::Api& api_;
  Audit& audit_;
  const Policy& policy_;
  WaiverSurvey waivers_{policy_};
  cluster::ViewPointer changed_view_;
  std::map<std::string_view, std::vector<Document>> kueue_objects_;  // by kind
};

}  // namespace

std::string Judged::title() const {
  return printable(fmt::format("{} {}{}{}", kind->name, decision.namespace_name,
                               decision.namespace_name.empty() ? "" : "/", decision.name));
}

std::int64_t Audit::count(Verdict verdict) const {
  return std::ranges::count(std::span(objects).first(workloads), verdict,
                            [](const Judged& object) { return object.decision.verdict; });
}

bool Audit::has_failures() const {
  if (purpose == Purpose::kChange) return std::ranges::any_of(objects, gets_worse);
  // One namespace does not answer for the administrator's objects.
  return std::ranges::any_of(objects, [&](const Judged& object) {
    return object.decision.verdict == Verdict::kDeny &&
           (namespace_name.empty() || !object.decision.namespace_name.empty());
  });
}

void run_audit(live::Api& api, Audit& audit) { Auditor(api, audit).run(); }

}  // namespace usher::inspect::audit
