#pragma once

#include <optional>
#include <span>
#include <string>

#include "cel/evaluation.h"
#include "validators/subject.h"

// What the cluster's policies and the house rules have in common.
namespace usher::validators {

// `namespaceObject`. Of a namespace that is not in the view, only the name is known.
class NamespaceRecord final : public cel::Record {
 public:
  NamespaceRecord(const Subject& subject, cel::Evaluation& evaluation) : subject_(subject), evaluation_(evaluation) {}
  cel::Val field(std::string_view name) const override;

  // If this is set, a label or annotation that is not there reads as it.
  cel::Val missing_label;

 private:
  const Subject& subject_;
  cel::Evaluation& evaluation_;
  mutable cel::Val metadata_;
};

// Whether the workload's namespace meets the selector. Nothing if its labels are not known.
std::optional<bool> selects_namespace(std::span<const Requirement> selector, const Subject& subject);

// Whether a template or a workflow will still fill in a part of this text.
bool is_unfinished_text(const Subject& subject, std::string_view text);
bool reads_unfinished_text(const Subject& subject, std::span<const cel::Read> trace);

// The read that best shows why an expression failed, or null. With an `object`, only reads of that count.
const cel::Read* telling_read(std::span<const cel::Read> trace, const Value* object, bool prefers_omission);
FieldPath path_of(const cel::Read& read, const Workload& workload);

// An administrator's text, on one line.
std::string one_line(std::string_view text);

}  // namespace usher::validators
