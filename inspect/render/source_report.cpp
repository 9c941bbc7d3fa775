#include "inspect/render/source_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "inspect/render/chart_origins.h"
#include "inspect/render/kustomize_origins.h"
#include "manifest/identity.h"
#include "manifest/waivers.h"

namespace usher::inspect::render {
namespace {

// Absolute only if the user's own path was.
std::string shown_name(const SourceFile& file, const Target& target) {
  return target.file.is_absolute() ? file.path : file.path.lexically_proximate(std::filesystem::current_path());
}

// Absent for a fault in the syntax, and for a workload within a ConfigMap.
const Value& object_of(const manifest::PlacedFinding& placed, const SourceDocument& document) {
  for (const Value* object : document::objects_of(document.tree.root())) {
    if (manifest::object_identity(*object) == placed.object) return *object;
  }
  return Value::absent();
}

}  // namespace

void SourceReport::add(const Target& target, manifest::Examination found, const Checker& checker) {
  const std::string own_name = shown_name(sources_.at(target.file), target);
  findings_[own_name];
  for (manifest::JudgedObject& object : found.objects) object.line = 1;
  objects_[own_name] = std::move(found.objects);
  if (found.findings.empty()) return;

  SourceFile rendered({}, target.text);
  const std::deque<SourceDocument>& documents = rendered.documents();
  std::optional<KustomizeOrigins> overlay;
  if (!target.is_chart()) overlay.emplace(target.file, sources_);
  for (manifest::PlacedFinding& placed : found.findings) {
    const SourceDocument& document =
        *std::prev(std::upper_bound(std::next(documents.begin()), documents.end(), placed.begin,
                                    [](std::size_t offset, const SourceDocument& one) { return offset < one.offset; }));
    const Value& object = object_of(placed, document);
    std::optional<Origin> origin;
    if (!overlay) origin = origin_in_chart(placed, document, object, target, sources_);
    if (overlay && object.exists()) origin = overlay->of(placed.finding, object);

    const auto waives = [&](std::string_view name) { return checker.is_waived_by(name, placed.finding.rule); };
    if (origin && std::ranges::any_of(manifest::waivers_at(origin->file->text, origin->begin), waives)) continue;
    if (!origin) origin = {&sources_.at(template_of(placed, target).value_or(target.file))};
    add_at(*origin, std::move(placed), target);
  }
}

void SourceReport::add_at(const Origin& origin, manifest::PlacedFinding placed, const Target& target) {
  // Edits of the rendered text are of no use in a source.
  manifest::PlacedFinding moved{std::move(placed.finding), origin.begin, origin.end};
  moved.object = std::move(placed.object);
  moved.helm_source = std::move(placed.helm_source);
  if (origin.end > 0) {
    moved.place = origin.file->locator.place_of(origin.begin, origin.end);
  } else if (!placed.field.empty()) {
    moved.object += ", at " + placed.field;
  }
  const Key key{moved.place.line, moved.place.column, moved.finding.rule,
                moved.finding.message + (origin.end > 0 ? "" : moved.object)};
  Entry& entry = findings_[shown_name(*origin.file, target)].try_emplace(key, Entry{std::move(moved)}).first->second;
  if (!contains(entry.folders, target.folder().native())) entry.folders.push_back(target.folder());
}

std::vector<report::File> SourceReport::files() && {
  std::vector<report::File> files;
  for (auto& [name, entries] : findings_) {
    report::File& file = files.emplace_back(report::File{.name = name});
    file.found.objects = std::move(objects_[name]);
    for (auto& [key, entry] : entries) {
      const std::string object = entry.placed.object.empty() ? "" : printable(entry.placed.object) + ", ";
      entry.placed.finding.message += fmt::format(" ({}rendered from {})", object, list_of(views_of(entry.folders), 3));
      file.found.findings.push_back(std::move(entry.placed));
    }
  }
  return files;
}

}  // namespace usher::inspect::render
