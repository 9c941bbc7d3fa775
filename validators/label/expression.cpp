#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The runs of label characters in an expression: what the user probably meant to name.
std::vector<std::string_view> words_in(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n&|!,;()[]{}\"'";
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kSeparators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSeparators, end);
  }
  return words;
}

void report_invalid_expression(const Value& field, Report& report) {
  const std::string_view text = field.text();
  const std::vector<std::string_view> words = words_in(text);
  if (text.find('!') != std::string_view::npos) {
    report.error(field, fmt::format("the label expression {} excludes a label, and can only name one", quote(text)),
                 "name the label to run on, or keep away from one with a NotIn expression under node affinity");
  } else if (words.size() > 1) {
    report.error(field,
                 fmt::format("the label expression {} names {} labels, and a node has one", quote(text), words.size()),
                 fmt::format("keep one of {}, as in\n{}", list_of(words), entry_line(field.key(), words[0])));
    for (const std::string_view word : std::span(words).first(2)) report.write(field, word);
  } else {
    report.error(
        field, fmt::format("the label expression {} is no label", quote(text)),
        "write the label alone: up to 63 letters, digits, '-', '_' and '.', as in\n" + entry_line(field.key(), "gpu"));
  }
}

void check_expression(const Subject& subject, Report& report) {
  for (const Metadata* metadata : subject.all_metadata()) {
    if (metadata->level == Metadata::Level::kJobTemplate) continue;
    const LabelExpression expression = read_label_expression(metadata->annotations[keys::kLabelExpression]);
    if (!expression.valid) report_invalid_expression(*expression.field, report);
    if (expression.labels.size() < 2) continue;
    report.warning(*expression.field,
                   fmt::format("the label expression {} is a choice, so no nodeSelector entry is added for it",
                               quote(expression.field->text())),
                   fmt::format("keep one of {}, as in\n{}", list_of(expression.labels),
                               entry_line(keys::kLabelExpression, expression.labels[0])));
    for (const std::string_view label : std::span(expression.labels).first(2)) report.write(*expression.field, label);
  }
}

}  // namespace

extern constinit const Rule kExpressionRule{
    .id = "label/expression",
    .summary = "The node label expression is not a single label.",
    .explanation =
        "A label names one pool of nodes, and no node is in two, so `&&`, `!` and lists are errors. A choice "
        "with `||` is a warning: it could be met, but usher adds no selector for it.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
-    usher.internal/node-label-expression: gpu && highmem
+    usher.internal/node-label-expression: gpu
)"},
    .check = check_expression,
};

}  // namespace usher::validators
