#include "inspect/render/chart_origins.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "document/layout.h"
#include "inspect/files/paths.h"

namespace usher::inspect::render {
namespace {

using TextLines = std::vector<std::string_view>;

// Without their indentation. Each points into `text`.
TextLines lines_with_key(std::string_view text, std::string_view key) {
  TextLines lines;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).starts_with(key)) lines.push_back(trim(line));
  }
  return lines;
}

bool could_give(std::string_view template_line, std::string_view line) {
  static const RE2 action(R"(\s*\{\{.*?\}\}\s*)");
  std::string pattern(template_line);
  RE2::GlobalReplace(&pattern, action, "*");
  return glob_matches(pattern, line);
}

// Nothing where several lines of the template could have given `line`, which points into `rendered`.
std::optional<std::string_view> template_line_for(std::string_view line, std::string_view rendered,
                                                  std::string_view source) {
  const std::string_view key = line.substr(0, std::min(line.find(':'), line.size() - 1) + 1);
  TextLines written = lines_with_key(source, key);
  const TextLines given = lines_with_key(rendered, key);
  for (std::size_t at = 0; written.size() == given.size() && at < given.size(); ++at) {
    if (given[at].data() == line.data() && could_give(written[at], line)) return written[at];
  }
  std::erase_if(written, [&](std::string_view one) { return !could_give(one, line); });
  if (written.size() > 1) std::erase_if(written, [&](std::string_view one) { return one != line; });
  return written.size() == 1 ? std::optional(written.front()) : std::nullopt;
}

// The files of values, the one that wins first.
std::vector<const SourceDocument*> values_of(const Target& chart, SourceFiles& files) {
  std::vector<std::string> names(chart.settings->values.rbegin(), chart.settings->values.rend());
  names.push_back(chart.folder() / "values.yaml");
  std::vector<const SourceDocument*> documents;
  for (const std::string& name : names) {
    for (const SourceDocument& one : files.at(name).documents()) documents.push_back(&one);
  }
  return documents;
}

// For a line such as `cpu: {{ .Values.worker.cpu }}`.
std::optional<Origin> value_named_in(std::string_view template_line, const Value& field,
                                     const std::vector<const SourceDocument*>& values) {
  static const RE2 reference(R"(\.Values\.([\w.]+))");
  std::string keys;
  if (field.text().empty() || !RE2::PartialMatch(std::string(template_line), reference, &keys)) return std::nullopt;
  for (const SourceDocument* one : values) {
    const Value& value = one->tree.root().at(keys);
    if (value.exists()) return value.text() == field.text() ? std::optional(one->origin_of(value)) : std::nullopt;
  }
  return std::nullopt;
}

void collect_copies(const Value& node, const Value& field, std::vector<const Value*>& copies) {
  if (node.key() == field.key() && same_data(node, field)) copies.push_back(&node);
  for (const Value& child : node.is_object() ? node.members() : node.items()) collect_copies(child, field, copies);
}

// For an entry that `toYaml` copied.
std::optional<Origin> value_copied_to(const Value& field, bool at_key,
                                      const std::vector<const SourceDocument*>& values) {
  for (const SourceDocument* one : values) {
    std::vector<const Value*> copies;
    collect_copies(one->tree.root(), field, copies);
    if (copies.size() > 1 && field.parent() != nullptr) {
      std::erase_if(copies, [&](const Value* copy) {
        return copy->parent() == nullptr || copy->parent()->key() != field.parent()->key();
      });
    }
    if (!copies.empty())
      return copies.size() == 1 ? std::optional(one->origin_of(*copies.front(), at_key)) : std::nullopt;
  }
  return std::nullopt;
}

struct Rendering {
  const SourceDocument& document;
  SourceFile* source;  // the template, or null
  std::vector<const SourceDocument*> values;
};

// `mark` is where the rendered text has the field.
std::optional<Origin> origin_of_mark(const Rendering& rendering, Origin mark, const Value& field, bool at_key,
                                     bool blames_template) {
  const auto& [document, source, values] = rendering;
  const std::string_view text = document.file->text;
  const std::size_t begin = document::line_begin(text, mark.begin);
  const std::string_view line = trim(text.substr(begin, document::line_end(text, begin) - begin));
  const std::string_view rendered = text.substr(document.offset, text.find("\n---", document.offset) - document.offset);
  const auto written =
      source == nullptr || line.empty() ? std::nullopt : template_line_for(line, rendered, source->text);
  if (!written) return field.key().empty() ? std::nullopt : value_copied_to(field, at_key, values);

  const auto start = static_cast<std::size_t>(written->data() - source->text.data());
  const auto indent = static_cast<std::size_t>(line.data() - text.data());
  const std::size_t from = std::min(std::max(mark.begin, indent) - indent, written->size());
  if (*written == line || at_key) return Origin{source, start + from, start + from + mark.end - mark.begin};
  if (auto value = blames_template ? std::nullopt : value_named_in(*written, field, values)) return value;
  return Origin{source, start + std::min(from, written->find("{{")), start + written->size()};
}

}  // namespace

std::optional<std::filesystem::path> template_of(const manifest::PlacedFinding& placed, const Target& chart) {
  // It starts with the chart's name, which need not be its folder's.
  const std::filesystem::path path = chart.folder() / placed.helm_source.substr(placed.helm_source.find('/') + 1);
  return !placed.helm_source.empty() && files::is_there(path) ? std::optional(path) : std::nullopt;
}

std::optional<Origin> origin_in_chart(const manifest::PlacedFinding& placed, const SourceDocument& document,
                                      const Value& object, const Target& chart, SourceFiles& files) {
  const std::optional<std::filesystem::path> path = template_of(placed, chart);
  const Rendering rendering{document, path ? &files.at(*path) : nullptr, values_of(chart, files)};
  const Finding& finding = placed.finding;
  // Where the template forgot the quotes, the value is not at fault.
  const Remedy* sure = sure_remedy(finding);
  const bool lacks_quotes =
      sure != nullptr && !sure->edits.empty() && sure->edits[0].action == FieldEdit::Action::kQuote;
  const std::optional<Origin> own = origin_of_mark(rendering, {nullptr, placed.begin, placed.end},
                                                   finding.path.nearest(object), finding.at_key, lacks_quotes);

  // The field may be as the chart has it, while the user's values changed another that the fault depends on.
  const auto is_users = [&](const std::optional<Origin>& origin) {
    return origin && std::ranges::any_of(chart.settings->values,
                                         [&](const std::string& name) { return &files.at(name) == origin->file; });
  };
  for (const Remedy& remedy : finding.remedies) {
    for (const FieldEdit& edit : remedy.edits) {
      const Value& field = edit.path.find(object);
      if (is_users(own) || !field.exists()) continue;
      if (const auto other = origin_of_mark(rendering, document.origin_of(field), field, false, false); is_users(other))
        return other;
    }
  }
  return own;
}

}  // namespace usher::inspect::render
