#include "validators/unknown_text.h"

#include "base/placeholder.h"

namespace usher::validators {

void drop_findings_on_unknown_text(const Subject& subject, std::vector<Finding>& findings) {
  const Value& object = *subject.workload.object;
  if (subject.is_partial) {
    // A patch with a target needs a name, which nothing reads.
    const Value& name = object.at("metadata.name");
    std::erase_if(findings, [&](const Finding& finding) {
      const Value& field = finding.path.find(object);
      return finding.is_about_omission || !field.is_set() || &field == &name;
    });
  }
  if (!subject.has_placeholders) return;
  const UnknownText unknown(object);
  std::erase_if(findings, [&](const Finding& finding) {
    const Value& field = finding.path.find(object);
    // A finding about a key does not depend on the value.
    if (finding.at_key) return unknown.is_key(field);
    return unknown.is_value(field) || unknown.is_named_in(finding.message) ||
           (finding.is_about_omission && unknown.is_named_in(finding.hint));
  });
}

}  // namespace usher::validators
