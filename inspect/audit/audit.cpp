#include "inspect/audit/audit.h"

#include <fmt/format.h>

#include <ctime>

#include "inspect/live/reading.h"
#include "inspect/live/stored.h"
#include "validators/decide.h"
#include "workload/kueue_treatment.h"

namespace usher::inspect::audit {
namespace {

class Auditor {
 public:
  Auditor(cluster::Reader& reader, Audit& audit) : reader_(reader), audit_(audit), policy_(audit.policy.policy) {}

  void run(const Change& change) {
    cluster::Store store = read_store();
    view_ = store.view();
    std::vector<Document> added;
    if (change.is_given()) {
      added = apply_change(change, audit_.namespace_name.empty() ? reader_.default_namespace() : audit_.namespace_name,
                           store);
      changed_view_ = store.view();
    }
    judge_workloads();
    judge_kueue_objects(store, added);
    if (!change.is_given()) diagnose();
  }

 private:
  cluster::Store read_store() {
    const std::string& namespace_name = audit_.namespace_name;
    cluster::ReadScope scope{.prefers_all = true};
    if (!namespace_name.empty()) scope = {.namespaces = {namespace_name}, .with_names = true, .may_be_empty = true};
    cluster::Store store =
        reader_.read_store(audit_.gaps, scope, [&](const Collection& collection, const Value* object) {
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
            (selector && selects_namespace(*selector, namespace_name, *view_) == false));
  }

  void try_change(const Value& after, Judged& judged) const {
    if (live::decide_stored(after, policy_, *changed_view_, false).verdict == judged.decision.verdict) return;
    judged.after_change = live::decide_stored(after, policy_, *changed_view_);
  }

  void judge(const stuck::Member& member, const Value& object) {
    if (member.is_finished || is_left_out(member.namespace_name) || validators::has_judged_owner(object, policy_))
      return;
    Judged judged{member.kind, &member, live::decide_stored(object, policy_, *view_, changed_view_ == nullptr)};
    if (!judged.decision.judged) return;
    if (changed_view_) {
      try_change(object, judged);
    } else {
      Decision mutation = validators::decide(
          {.door = validators::Door::kMutate, .object = &object, .wants_advice = false}, {policy_, *view_});
      const auto adds = [](const PatchStep& step) { return step.action != PatchStep::Action::kRemove; };
      if (std::ranges::any_of(mutation.patch, adds)) judged.patch = std::move(mutation.patch);
      judged.notices = std::move(mutation.notices);
      for (const std::string_view waiver : split(object.at("metadata.annotations")[keys::kIgnore].text(), ',')) {
        if (!trim(waiver).empty()) judged.waivers.emplace_back(trim(waiver));
      }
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
    if (!audit_.inventory.read(reader_, policy_, audit_.namespace_name, audit_.gaps, visit, start_over)) {
      throw std::runtime_error("cannot list any kind of workload: " + audit_.gaps[first_gap].cause);
    }
    audit_.workloads = objects.size();
  }

  static const Kind& kind_of(const Collection& collection) {
    static std::map<std::string_view, Kind> kinds;
    return kinds.try_emplace(collection.kind, Kind{std::string(collection.group), std::string(collection.kind)})
        .first->second;
  }

  // `store` is as the change leaves it.
  void judge_kueue_objects(const cluster::Store& store, const std::vector<Document>& added) {
    const auto key_of = [](const Value& object) {
      return fmt::format("{} {} {}", object["kind"].text(), object.at("metadata.namespace").text(),
                         object.at("metadata.name").text());
    };
    std::map<std::string, const Value*> replacements;
    for (const Document& object : added) replacements[key_of(object.root())] = &object.root();
    for (const auto& [kind, objects] : kueue_objects_) {
      for (const Document& document : objects) {
        const Value& object = document.root();
        const Collection& collection = *cluster::collection_of(object);
        Judged judged{&kind_of(collection), nullptr, live::decide_stored(object, policy_, *view_)};
        const auto replacement = replacements.find(key_of(object));
        if (changed_view_ && !store.stored(cluster::Store::name_of(collection, object)).empty()) {
          try_change(replacement == replacements.end() ? object : *replacement->second, judged);
        }
        if (!judged.decision.findings.empty() || judged.after_change) audit_.objects.push_back(std::move(judged));
      }
    }
  }

  void diagnose() {
    for (Judged& judged : std::span(audit_.objects).first(audit_.workloads)) {
      stuck::Diagnosis diagnosis =
          stuck::diagnose(*judged.member, {audit_.inventory, *view_, judged.decision, audit_.now});
      if (diagnosis.main().state <= stuck::State::kWaiting) judged.diagnosis = std::move(diagnosis);
    }
  }

  cluster::Reader& reader_;
  Audit& audit_;
  const Policy& policy_;
  cluster::ViewPointer view_;
  cluster::ViewPointer changed_view_;
  std::map<std::string_view, std::vector<Document>> kueue_objects_;  // by kind
};

}  // namespace

std::int64_t Audit::count(Verdict verdict) const {
  return std::ranges::count(std::span(objects).first(workloads), verdict,
                            [](const Judged& object) { return object.decision.verdict; });
}

void run_audit(cluster::Reader& reader, const Change& change, Audit& audit) {
  const live::Progress progress(reader);
  audit.now = std::time(nullptr);
  Auditor(reader, audit).run(change);
}

}  // namespace usher::inspect::audit
