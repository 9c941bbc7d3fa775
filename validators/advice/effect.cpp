#include "validators/advice/effect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "base/text.h"
#include "base/work_limit.h"
#include "validators/queue/kueue_chain.h"
#include "workload/pod_requests.h"

namespace usher::validators {
namespace {

std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : lower(text)) is_letter_or_digit(c) ? words.back().push_back(c) : words.push_back({});
  std::erase(words, "");
  return words;
}

bool has_digit(const std::string& word) { return word.find_first_of("0123456789") != std::string::npos; }

// "A100" and "nvidia-tesla-a100" can mean one device. "a100" and "h100" cannot, though they differ by one letter.
bool can_mean_the_same(std::string_view written, std::string_view offered) {
  const std::vector<std::string> offered_words = words_in(offered);
  std::vector<std::string> words = words_in(written);
  // One more character at the end is a slip, unless it lengthens a short model number: an a100 is no a10.
  const auto is_offered = [&](std::string_view word) {
    const std::string_view shorter = word.substr(0, word.size() - 1);
    return contains(offered_words, word) ||
           (contains(offered_words, shorter) && (word.size() >= 5 || shorter.back() >= 'a'));
  };
  if (std::ranges::none_of(words, has_digit))
    return std::ranges::all_of(words, is_offered) || edit_distance(lower(written), lower(offered), 2) <= 2;
  std::erase_if(words, std::not_fn(has_digit));
  return std::ranges::all_of(words, is_offered) ||
         fmt::to_string(fmt::join(words_in(written), "")) == fmt::to_string(fmt::join(offered_words, ""));
}

// A model's name, such as a100, t4 or v5e.
bool is_model(const std::string& word) {
  return word.size() >= 2 && word[0] >= 'a' && std::ranges::any_of(word.substr(1, 2), [](char c) { return c <= '9'; });
}

bool names_hardware(const Requirement& requirement, bool uses_devices) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"accelerator", "arch", "gpu", "gpus", "instance", "machine", "neuron", "os", "product", "sku", "tpu"});
  if (requirement.values.empty()) return false;
  const auto is_about_hardware = [&](const std::string& word) { return contains(kWords, word); };
  const auto has_model = [](const std::string& value) { return std::ranges::any_of(words_in(value), is_model); };
  return std::ranges::any_of(words_in(requirement.key), is_about_hardware) ||
         (uses_devices && std::ranges::any_of(requirement.values, has_model));
}

std::vector<const Requirement*> requirements_of(const PodSet& pods) {
  std::vector<const Requirement*> all;
  all.reserve(pods.selector.size());
  for (const NodeRequirement& entry : pods.selector) all.push_back(&entry);
  for (const AffinityTerm& term : pods.affinity) {
    for (const NodeRequirement& entry : term.requirements) all.push_back(&entry);
  }
  return all;
}

// The key may change, since a cluster can label the same hardware under another one.
bool keeps_hardware(const PodSet& before, const PodSet& after) {
  const bool uses_devices = std::ranges::any_of(
      pod_requests(before), [](const Resource& one) { return one.name.find('/') != std::string::npos; });
  const std::vector<const Requirement*> kept = requirements_of(after);
  const std::vector<const Requirement*> all = requirements_of(before);
  if (std::ranges::equal(all, kept, [](const Requirement* one, const Requirement* other) { return *one == *other; }))
    return true;
  return std::ranges::all_of(all, [&](const Requirement* asked) {
    spend_work(kept.size() / 8);
    const auto stands_for_it = [&](const Requirement* other) {
      spend_work(asked->values.size() * other->values.size());
      return other->op == asked->op &&
             std::ranges::find_first_of(asked->values, other->values, can_mean_the_same) != asked->values.end();
    };
    return std::ranges::any_of(kept, [&](const Requirement* other) { return *other == *asked; }) ||
           !names_hardware(*asked, uses_devices) || std::ranges::any_of(kept, stands_for_it);
  });
}

bool is_amount(const FieldPath& path) {
  const std::vector<FieldPath::Step>& steps = path.steps();
  const auto* map = steps.size() < 2 ? nullptr : std::get_if<std::string>(&steps[steps.size() - 2]);
  return map != nullptr && (*map == "requests" || *map == "limits");
}

// Adds to `cuts` what the edit takes from a container, and returns whether the job can still be the one that was meant.
bool note_cut(const FieldEdit& edit, const Value& before, const Value& after, std::vector<std::string>& cuts) {
  const Value& field = edit.path.find(before);
  const std::optional<Quantity> was = Quantity::parse(field.text());
  if (!was || was->is_zero() || edit.action == FieldEdit::Action::kMove) return true;
  if (edit.action == FieldEdit::Action::kRename) return can_mean_the_same(field.key(), edit.key);
  const Value& resources = edit.path.parent().parent().find(after);
  // A limit above the request sets nothing aside, and a limit alone stands for the request too.
  const bool is_request =
      field.parent()->key() == "requests" || !(*field.parent()->parent())["requests"][field.key()].is_set();
  const Value& left =
      resources[resources["requests"][field.key()].is_set() && is_request ? "requests" : "limits"][field.key()];
  if (!is_request && !left.is_set()) return true;
  const Quantity now = Quantity::parse(left.text()).value_or(Quantity());
  if (now >= *was) return true;
  std::string cut = fmt::format("{} {} instead of {}", now.text(), printable(field.key()), was->text());
  if (!contains(cuts, cut)) cuts.push_back(std::move(cut));
  // A job can run on fewer devices, but with less than half of its memory or CPU it would hardly be the same program.
  return !is_request || (field.key().find('/') != std::string_view::npos ? !now.is_zero() : now * 2 >= *was);
}

std::int64_t count_pods(const Workload& workload) {
  std::int64_t pods = 0;
  for (const PodSet& set : workload.pod_sets) pods += std::min<std::int64_t>(set.count.value_or(0), 1 << 30);
  return pods;
}

bool has_kueue_queue(const Workload& workload) { return queue_label_path(workload).find(*workload.object).is_set(); }

}  // namespace

Effect effect_of(std::span<const FieldEdit> edits, const Workload& before, const Workload& after, Stage stage) {
  Effect effect;
  // An amount that is no obstacle is faulted only if it cannot have been meant, as in "cpu: 500M".
  if (stage == Stage::kNone && std::ranges::all_of(edits, is_amount, &FieldEdit::path)) return effect;
  std::vector<std::string> differences;
  const std::int64_t had = count_pods(before);
  const std::int64_t has = count_pods(after);
  effect.changes_count = has != had && had > 0;
  if (effect.changes_count) differences.push_back(fmt::format("{} instead of {}", count_of(has, "pod"), had));
  for (const FieldEdit& edit : edits) {
    if (is_amount(edit.path) && !note_cut(edit, *before.object, *after.object, differences)) effect.does_harm = true;
  }
  // An object that contradicts itself has to lose one of its two demands.
  if (stage != Stage::kObject && before.pod_sets.size() == after.pod_sets.size()) {
    effect.does_harm = effect.does_harm || (has_kueue_queue(before) && !has_kueue_queue(after)) ||
                       !std::ranges::equal(before.pod_sets, after.pod_sets, keeps_hardware);
  }
  if (!differences.empty())
    effect.difference =
        fmt::format("a {} job: {}", has > had ? "larger" : "smaller", list_of(views_of(differences), 3));
  return effect;
}

}  // namespace usher::validators
