#include "validators/queue/tree/by_policy.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/keys.h"
#include "base/text.h"
#include "validators/queue/tree/claims.h"
#include "validators/queue/tree/hints.h"
#include "validators/queue/tree/resolve.h"
#include "validators/queue/tree/yunikorn_rule.h"
#include "workload/adapters/adapter.h"

namespace usher::validators::trees {
namespace {

using Fields = std::vector<const Value*>;

void add_field(Fields& fields, const Value& field) {
  if (names_queue(field) && (fields.empty() || fields.back() != &field)) fields.push_back(&field);
}

// A braced list would copy it.
std::vector<Placement> only(Placement placement) {
  std::vector<Placement> placements;
  placements.push_back(std::move(placement));
  return placements;
}

// Without a tree, a bare name may stand for any path that ends in it.
bool could_be_one_queue(std::string_view left, std::string_view right) {
  const auto stands_for = [](std::string_view bare, std::string_view path) {
    return path.substr(path.rfind('.') + 1) == bare;
  };
  return from_root(left) == from_root(right) || stands_for(left, right) || stands_for(right, left);
}

class PolicyPlacer {
 public:
  PolicyPlacer(const Workload& workload, const User* user, const Context& context)
      : workload_(workload), context_(context), queues_(context.policy.queues), user_(user) {}

  std::vector<Placement> run(std::string_view recorded) const {
    Fields named = outer_fields();
    if (reads_pod_templates(!named.empty())) {
      if (named.empty() && queues_.write_to.empty() && pod_sets_differ()) return each_pod_set();
      for (const PodSet& pods : workload_.pod_sets) add_pod_fields(named, pods, queues_.key);
    }
    if (named.empty() && is_made_from_job_template())
      add_field(named, workload_.metadata.annotations[keys::kQueuePath]);
    Fields written;
    if (!queues_.write_to.empty()) {
      for (const PodSet& pods : workload_.pod_sets) add_pod_fields(written, pods, queues_.write_to);
    }
    const bool kept = still_stands(recorded, named);
    // A name that reaches the scheduler is judged like any other, or it would be a way round the access lists.
    Placement placement = kept ? as_recorded(recorded, named) : judge(named.empty() ? written : named);
    if (placement.outcome == Outcome::kMissing) {
      for (const PodSet& pods : workload_.pod_sets) add_yunikorn_fallback(written, pods);
      if (written.empty()) return {};
      placement = judge(written);
    }
    if (is_refused(placement)) return only(std::move(placement));
    for (const Value* field : written) {
      if (auto fault = check_written(*field, kept ? std::string(recorded) : placement.path, named))
        return only(*std::move(fault));
    }
    return only(std::move(placement));
  }

 private:
  bool key_is_kueues() const { return queues_.key == keys::kKueueQueue; }
  bool key_is_read_on_pods() const { return queues_.key == keys::kYuniKornQueue || queues_.key == keys::kVolcanoQueue; }

  Fields outer_fields() const {
    Fields fields;
    const auto add = [&](const Metadata& metadata) {
      add_field(fields, metadata.labels[queues_.key]);
      if (!key_is_kueues()) add_field(fields, metadata.annotations[queues_.key]);
    };
    add(workload_.metadata);
    if (workload_.kind->queue_site == QueueSite::kJobTemplate && !workload_.pod_sets.empty()) {
      add(workload_.pod_sets.front().job_metadata);
    } else if (!workload_.kind->wraps_objects() && workload_.owners.front().runs_on_a_schedule) {
      add(metadata_in(workload_.object->at("spec.jobTemplate"), "metadata", Metadata::Level::kJobTemplate));
    }
    return fields;
  }

  // `kubectl create job --from=cronjob` copies the path that usher gave the template. Anyone could write it, so it is
  // judged as a name that the user chose.
  bool is_made_from_job_template() const {
    return queues_.tree &&
           std::ranges::any_of(workload_.object->at("metadata.ownerReferences").items(), [](const Value& owner) {
             const Kind* kind = find_kind(owner["apiVersion"].string(), owner["kind"].string());
             return kind != nullptr && kind->queue_site == QueueSite::kJobTemplate;
           });
  }

  bool reads_pod_templates(bool named_outside) const {
    const QueueSite site = workload_.kueue.queue_site;
    const bool kueue_does = site == QueueSite::kTemplate || (site == QueueSite::kObjectOrTemplate && !named_outside);
    return key_is_read_on_pods() || (key_is_kueues() && kueue_does);
  }

  void add_pod_fields(Fields& fields, const PodSet& pods, std::string_view key) const {
    add_field(fields, pods.metadata.labels[key]);
    if (key != keys::kKueueQueue) add_field(fields, pods.metadata.annotations[key]);
    if (key != keys::kYuniKornQueue) return;
    const Owner& owner = workload_.owner_of(pods);
    if (owner.yunikorn_queue->key() == key && &yunikorn_field(owner, pods) == owner.yunikorn_queue) {
      add_field(fields, *owner.yunikorn_queue);
    }
  }

  // Such as the old label `queue`. Where the policy places a workload, its patch comes before them.
  void add_yunikorn_fallback(Fields& fields, const PodSet& pods) const {
    if (queues_.write_to != keys::kYuniKornQueue && queues_.key != keys::kYuniKornQueue) return;
    if (is_yunikorns(workload_, pods, context_)) add_field(fields, yunikorn_field(workload_.owner_of(pods), pods));
  }

  Fields fields_of(const PodSet& pods) const {
    Fields fields;
    add_pod_fields(fields, pods, queues_.key);
    if (fields.empty()) add_yunikorn_fallback(fields, pods);
    return fields;
  }

  bool pod_sets_differ() const {
    const auto name_of = [&](const PodSet& pods) {
      const Fields fields = fields_of(pods);
      return fields.empty() ? std::string_view() : fields.front()->text();
    };
    return std::ranges::adjacent_find(workload_.pod_sets, std::not_equal_to(), name_of) != workload_.pod_sets.end();
  }

  std::vector<Placement> each_pod_set() const {
    std::vector<Placement> placements;
    for (const PodSet& pods : workload_.pod_sets) {
      if (pods.is_implied) continue;
      Placement placement = judge(fields_of(pods));
      placement.pods = &pods;
      if (placement.outcome != Outcome::kMissing) placements.push_back(std::move(placement));
    }
    return placements;
  }

  Question question_for(const Value& field) const {
    return {.name = field.text(),
            .key = field.exists() ? field.key() : queues_.key,
            .user = user_,
            .namespace_name = workload_.namespace_name};
  }

  FieldPath path_to(const Value& field) const {
    return field.exists() ? workload_.path_of(field)
                          : workload_.metadata.labels.path(*workload_.object).child(queues_.key);
  }

  Placement resolve(const Value& field) const {
    Placement placement = resolve_in_policy(queues_.tree.get(), question_for(field));
    if (placement.outcome != Outcome::kMissing) placement.field = path_to(field);
    return placement;
  }

  // For some user, in this namespace.
  bool some_rule_gives(std::string_view path) const {
    return std::ranges::any_of(queues_.tree->mappings.all(), [&](const Mapping& mapping) {
      if (mapping.target.empty() || mapping.matches(nullptr, workload_.namespace_name) == Answer::kNo) return false;
      if (path == kDefaultQueue && (mapping.target == "%default" || mapping.fallback == Mapping::Fallback::kDefault))
        return true;
      if (mapping.target == "%default" || mapping.target == "%specified") return false;
      const std::size_t variable = mapping.target.find('%');
      if (variable == std::string::npos) return look_up(*queues_.tree, mapping.target).path == path;
      const std::string fixed = mapping.target.substr(0, variable);
      return fixed.find('.') == std::string::npos || path.starts_with(from_root(fixed));
    });
  }

  // The key may also stand in a template, and have changed there.
  bool still_stands(std::string_view recorded, const Fields& named) const {
    if (recorded.empty() || !queues_.tree) return false;
    // The user may have written the annotation while usher was away, so it must be one that usher could have given.
    if ((named.empty() || queues_.tree->override_specified) && some_rule_gives(recorded)) return true;
    return !named.empty() && std::ranges::all_of(named, [&](const Value* field) {
      // A name that a later policy has made ambiguous still means what it meant.
      const std::string path = look_up(*queues_.tree, field->text()).path;
      return path.empty() ? could_be_one_queue(field->text(), recorded) : path == recorded;
    });
  }

  Placement as_recorded(std::string_view recorded, const Fields& named) const {
    const Value& field = named.empty() ? Value::absent() : *named.front();
    QueueLookup found = look_up(*queues_.tree, recorded);
    Placement placement = question_for(field).answer(Outcome::kUndetermined);
    placement.field = path_to(field);
    placement.is_recorded = true;
    if (!found.takes_work()) return placement;
    placement.outcome = Outcome::kPlaced;
    placement.path = std::move(found.path);
    placement.queue = found.queue;
    return placement;
  }

  Placement judge(const Fields& fields) const {
    if (fields.empty()) return resolve(Value::absent());
    const Value& first = *fields.front();
    // Another rule refuses a value that is no string. Without a tree, a scheduler's key is that scheduler's business.
    const bool foreign = key_is_kueues() || key_is_read_on_pods() || first.key() != queues_.key;
    if (!std::ranges::all_of(fields, &Value::is_string) || (foreign && !queues_.tree)) {
      return question_for(first).answer(Outcome::kUndetermined);
    }
    for (const Value* field : fields) {
      if (!queue_path_error(field->text()).empty()) return resolve(*field);
    }
    const auto path_of = [&](const Value& field) { return look_up(*queues_.tree, field.text()).path; };
    for (const Value* other : fields) {
      if (other->text() == first.text()) continue;
      if (!queues_.tree || path_of(first).empty() || path_of(*other).empty()) {
        if (!could_be_one_queue(first.text(), other->text())) return conflict(first, *other);
        if (queues_.tree && path_of(*other).empty()) return resolve(*other);
      } else if (path_of(first) != path_of(*other)) {
        return conflict(first, *other);
      }
    }
    return resolve(first);
  }

  Placement conflict(const Value& first, const Value& other) const {
    Placement placement =
        question_for(other).answer(Outcome::kConflict,
                                   fmt::format("{} is not the same queue as {} in {}", quote(other.text()),
                                               quote(first.text()), printable(workload_.path_of(first).text())),
                                   {"keep one of the two, or give both the same queue", {std::string(first.text())}});
    placement.field = workload_.path_of(other);
    return placement;
  }

  // A patch never replaces what the user wrote, so the scheduler will read this value and not usher's.
  std::optional<Placement> check_written(const Value& field, const std::string& path, const Fields& named) const {
    if (!field.is_string()) return std::nullopt;
    if (path.empty()) {
      if (queues_.tree || named.empty() || !named.front()->is_string()) return std::nullopt;
      if (could_be_one_queue(lower(named.front()->text()), lower(field.text()))) return std::nullopt;
      return conflict(*named.front(), field);
    }
    const bool for_yunikorn = queues_.write_to == keys::kYuniKornQueue || field.key() != queues_.write_to;
    const std::string read = for_yunikorn ? yunikorn_path(field.text()) : look_up(*queues_.tree, field.text()).path;
    if (field.text() == path || read == (for_yunikorn ? lower(path) : path)) return std::nullopt;

    const Question question = question_for(field);
    const std::string meaning = for_yunikorn && !field.text().starts_with("root.") ? " as " + quote(read) : " here";
    Placement fault = question.answer(
        Outcome::kConflict,
        fmt::format("the scheduler reads {}{}, but the workload's queue is {}", quote(field.text()), meaning, path),
        write_hint(question, std::array{path}));
    if (!named.empty() && queues_.key != queues_.write_to) {
      fault.hint.text += ", or remove the line; a template that can no longer change needs a new object";
    }
    fault.field = workload_.path_of(field);
    return fault;
  }

  const Workload& workload_;
  const Context& context_;
  const Policy::Queues& queues_;
  const User* user_;
};

}  // namespace

std::vector<Placement> place_by_policy(const Workload& workload, const User* user, const Context& context,
                                       std::string_view recorded) {
  if (!workload.kind->needs_queue()) return {};
  return PolicyPlacer(workload, user, context).run(recorded);
}

}  // namespace usher::validators::trees
