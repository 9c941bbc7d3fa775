#include "validators/house/reads.h"

#include <algorithm>
#include <ranges>

#include "base/keys.h"
#include "base/placeholder.h"

namespace usher::validators {
namespace {

cel::Val map_of_labels(const Labels& labels, cel::Evaluation& evaluation) {
  const std::span<cel::Entry> entries = evaluation.allocate<cel::Entry>(labels.size());
  std::ranges::transform(labels, entries.begin(), [](const auto& label) {
    return cel::Entry{cel::Val::string(label.first), cel::Val::string(label.second)};
  });
  return cel::Val::map(entries);
}

}  // namespace

cel::Val NamespaceRecord::field(std::string_view name) const {
  using cel::Val;
  if (name != "metadata") return Val::unknown();
  if (metadata_.is_value()) return metadata_;
  const Namespace* known = subject_.known<Namespace>().find(subject_.workload.namespace_name);
  const std::span<cel::Entry> entries = evaluation_.allocate<cel::Entry>(known == nullptr ? 1 : 3);
  entries[0] = {Val::string("name"), Val::string(subject_.workload.namespace_name)};
  if (known != nullptr) {
    const auto with_fallback = [&](const Labels& labels) {
      const Val map = map_of_labels(labels, evaluation_);
      return missing_label.is_value()
                 ? Val::map(evaluation_.make(cel::MapWithFallback{evaluation_.entries(map), missing_label}))
                 : map;
    };
    entries[1] = {Val::string("labels"), with_fallback(known->labels)};
    entries[2] = {Val::string("annotations"), with_fallback(known->annotations)};
  }
  return metadata_ = Val::map(evaluation_.make(cel::MapWithFallback{entries, Val::unknown()}));
}

std::optional<bool> selects_namespace(std::span<const Requirement> selector, const Subject& subject) {
  if (selector.empty()) return true;
  const std::string_view name = subject.workload.namespace_name;
  if (const Namespace* known = subject.known<Namespace>().find(name)) return matches(selector, known->labels);
  std::optional<bool> answer = true;
  for (const Requirement& requirement : selector) {
    if (requirement.key != keys::kNamespaceName) {
      answer.reset();
    } else if (!requirement.admits(name)) {
      return false;
    }
  }
  return answer;
}

bool is_unfinished_text(const Subject& subject, std::string_view text) {
  return (subject.has_placeholders && find_placeholder(text)) || has_parameter(text, subject.workload.kind->parameters);
}

bool reads_unfinished_text(const Subject& subject, std::span<const cel::Read> trace) {
  return std::ranges::any_of(trace, [&](const cel::Read& read) {
    const auto is_unfinished = [&](const Value& value) {
      return value.is_string() && is_unfinished_text(subject, value.text());
    };
    const auto may_be_the_key = [&](const Value& member) { return is_unfinished_text(subject, member.key()); };
    return is_unfinished(*read.node) || std::ranges::any_of(read.node->items(), is_unfinished) ||
           std::ranges::any_of(read.node->members(), may_be_the_key);
  });
}

const cel::Read* telling_read(std::span<const cel::Read> trace, const Value* object, bool prefers_omission) {
  const cel::Read* best = nullptr;
  int best_rank = 0;
  for (const cel::Read& read : trace) {
    if (object != nullptr && !read.node->is_within(*object)) continue;
    const bool is_omission = !read.missing_key.empty();
    const bool is_scalar = !read.node->is_object() && !read.node->is_array();
    const int rank = is_omission ? (prefers_omission ? 4 : 2) : is_scalar ? 3 : 1;
    if (rank < best_rank) continue;
    best = &read;
    best_rank = rank;
  }
  return best;
}

FieldPath path_of(const cel::Read& read, const Workload& workload) {
  const FieldPath path = FieldPath::of(*read.node, *workload.object);
  return read.missing_key.empty() ? path : path.child(read.missing_key);
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const std::string_view part : split(text, '\n')) {
    if (!trim(part).empty()) line.append(line.empty() ? "" : " ").append(trim(part));
  }
  return printable(shorten(line, 600));
}

}  // namespace usher::validators
