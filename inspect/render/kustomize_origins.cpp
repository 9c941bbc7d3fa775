#include "inspect/render/kustomize_origins.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/text.h"
#include "document/layout.h"
#include "inspect/files/kustomization.h"
#include "inspect/files/paths.h"

namespace usher::inspect::render {
namespace {

using PathSteps = std::span<const FieldPath::Step>;

bool has_part(std::string_view text, std::string_view part) {
  return !part.empty() && text.find(part) != std::string_view::npos;
}

std::string_view name_of_object(const Value& object) { return object.at("metadata.name").text(); }

const Value& step_into(const Value& node, const FieldPath::Step& step) {
  if (const auto* key = std::get_if<std::string>(&step)) return node[*key];
  const std::size_t index = std::get<std::size_t>(step);
  return node.is_array() && index < node.size() ? *std::next(node.items().begin(), static_cast<std::ptrdiff_t>(index))
                                                : Value::absent();
}

// A merge puts a list's items in another order, so an item is known by its name or its content.
const Value& same_item(const Value& list, const Value& item) {
  for (const Value& one : list.items()) {
    if (item["name"].exists() ? one["name"].text() == item["name"].text() : same_data(one, item)) return one;
  }
  return !item["name"].exists() && item.exists() && list.size() == item.parent()->size()
             ? step_into(list, std::size_t{item.index()})
             : Value::absent();
}

// Walks a source and the output side by side.
const Value& follow(const Value& source, const Value& rendered, PathSteps path) {
  const Value* written = &source;
  const Value* output = &rendered;
  for (; !path.empty() && written->exists(); path = path.subspan(1)) {
    output = &step_into(*output, path.front());
    const bool is_key = std::holds_alternative<std::string>(path.front());
    written = is_key ? &step_into(*written, path.front()) : &same_item(*written, *output);
  }
  return *written;
}

// The same for an operation of a JSON patch, whose value starts somewhere along the path.
const Value& follow_operation(const Value& operation, const Value& object, const FieldPath& path) {
  const std::string_view pointer = operation["path"].text();
  for (FieldPath start = path; !start.steps().empty(); start = start.parent()) {
    const bool is_item = std::holds_alternative<std::size_t>(start.steps().back());
    if (pointer != start.pointer() && !(is_item && pointer == start.parent().pointer() + "/-")) continue;
    if (operation["op"].text() == "remove") return path.find(object).exists() ? Value::absent() : operation["path"];
    return follow(operation["value"], start.find(object), PathSteps(path.steps()).subspan(start.steps().size()));
  }
  return Value::absent();
}

// The setting of a kustomization that gives a field its value: a label, the namespace, an image and so on.
const Value& setting_behind(const Value& field, const Value& kustomization) {
  if (field.parent() == nullptr) return Value::absent();
  const std::string_view key = field.key();
  const std::string_view map = field.parent()->key();
  std::vector<const Value*> equal;
  std::vector<const Value*> within;
  if (map == "annotations") equal = {&kustomization["commonAnnotations"][key]};
  if (map == "labels" || map == "matchLabels") {
    equal = {&kustomization["commonLabels"][key]};
    for (const Value& entry : kustomization["labels"].items()) equal.push_back(&entry["pairs"][key]);
  }
  if (map == "metadata" && key == "namespace") equal = {&kustomization["namespace"]};
  if (map == "metadata" && key == "name") within = {&kustomization["namePrefix"], &kustomization["nameSuffix"]};
  for (const Value& entry : kustomization[key == "replicas" ? "replicas" : ""].items())
    equal.push_back(&entry["count"]);
  for (const Value& entry : kustomization[key == "image" ? "images" : ""].items()) {
    within.insert(within.end(), {&entry["newName"], &entry["newTag"], &entry["digest"]});
  }
  std::erase_if(equal, [&](const Value* one) { return !one->exists() || one->text() != field.text(); });
  std::erase_if(within, [&](const Value* one) { return !has_part(field.text(), one->text()); });
  if (!equal.empty()) return *equal.front();
  return within.empty() ? Value::absent() : *within.front();
}

// A target's kind and name are regular expressions.
bool selects(const Value& pattern, std::string_view text) {
  return !pattern.is_set() || RE2::FullMatch(std::string(text), RE2(std::string(pattern.text()), RE2::Quiet));
}

}  // namespace

KustomizeOrigins::KustomizeOrigins(const std::filesystem::path& kustomization, SourceFiles& files) : files_(files) {
  add_kustomization(kustomization, {}, {});
}

void KustomizeOrigins::add_documents(const std::deque<SourceDocument>& documents, Step step) {
  for (const SourceDocument& one : documents) {
    step.document = &one;
    const Value& root = one.tree.root();
    for (const Value* object : root.is_array() ? std::vector{&root} : document::objects_of(root)) {
      step.root = object;
      steps_.push_back(step);
    }
  }
}

// `open` holds the kustomizations above this one, so that a cycle ends.
void KustomizeOrigins::add_kustomization(const std::filesystem::path& file, const Step& above,
                                         std::vector<std::filesystem::path> open) {
  SourceFile& source = files_.at(file);
  const auto own =
      std::ranges::find_if(source.documents(), [](const SourceDocument& one) { return one.tree.root().is_object(); });
  if (own == source.documents().end() || std::ranges::count(open, source.path) > 0) return;
  open.push_back(source.path);
  const Value& root = own->tree.root();
  const files::Kustomization kustomization = files::read_kustomization(file);
  const Step resource{.prefix = above.prefix + std::string(root["namePrefix"].text()),
                      .suffix = std::string(root["nameSuffix"].text()) + above.suffix};
  for (const std::filesystem::path& path : kustomization.resources) {
    const auto inner = files::kustomization_in(path);
    inner ? add_kustomization(*inner, resource, open) : add_documents(files_.at(path).documents(), resource);
  }
  std::vector<std::filesystem::path> of_transformers = kustomization.patches;
  for (const std::string_view key : files::kPatchKeys) {
    for (const Value& entry : root[key].items()) {
      const Step patch{.role = Step::Role::kPatch, .target = &entry["target"]};
      const Value& value = entry.is_string() ? entry : entry[entry["path"].is_set() ? "path" : "patch"];
      if (!value.is_string()) continue;
      const std::filesystem::path path = files::real_path(file.parent_path() / value.text());
      if (std::erase(of_transformers, path) > 0 || files::is_there(path)) {
        add_documents(files_.at(path).documents(), patch);
      } else if (own->tree.token(value).style == document::Style::kBlockText) {
        // The block's lines are YAML as they stand, indented or not.
        const Origin block = own->origin_of(value);
        const std::size_t begin = std::min(document::next_line(source.text, block.begin), block.end);
        add_documents(source.documents_in(std::string_view(source.text).substr(begin, block.end - begin)), patch);
      }
    }
  }
  for (const std::filesystem::path& path : of_transformers)
    add_documents(files_.at(path).documents(), {.role = Step::Role::kPatch});
  steps_.push_back({.role = Step::Role::kKustomization, .document = &*own, .root = &root});
}

// The resource that became this object, and the steps after it that may have changed it.
std::vector<const KustomizeOrigins::Step*> KustomizeOrigins::steps_for(const Value& object) const {
  const std::string_view kind = object["kind"].text();
  const std::string_view name = name_of_object(object);
  const auto likeness = [&](const Step& step) -> int {
    if (step.role != Step::Role::kResource || (*step.root)["kind"].text() != kind) return 0;
    if (step.prefix + std::string(name_of_object(*step.root)) + step.suffix != name) return 0;
    return step.root->at("metadata.namespace").text() == object.at("metadata.namespace").text() ? 2 : 1;
  };
  const auto resource = std::ranges::max_element(steps_, {}, likeness);
  const bool is_found = resource != steps_.end() && likeness(*resource) > 0;
  const std::string_view first_name = is_found ? name_of_object(*resource->root) : name;

  std::vector<const Step*> steps;
  if (is_found) steps.push_back(&*resource);
  for (const Step& step : std::ranges::subrange(is_found ? resource : steps_.begin(), steps_.end())) {
    const Value& target = *step.target;
    const std::string_view patched = target.is_object() ? target["name"].text() : name_of_object(*step.root);
    // A patch may use the name that the object has at any level.
    const bool is_named = (has_part(name, patched) && has_part(patched, first_name)) ||
                          (target.is_object() && selects(target["name"], first_name));
    const bool applies = is_named && selects(target.is_object() ? target["kind"] : (*step.root)["kind"], kind);
    if (step.role == Step::Role::kKustomization || (step.role == Step::Role::kPatch && applies)) steps.push_back(&step);
  }
  return steps;
}

KustomizeOrigins::Written KustomizeOrigins::last_to_write(const FieldPath& path, const Value& object,
                                                          const std::vector<const Step*>& steps) {
  const Value& field = path.find(object);
  const auto wrote_it = [&](const Value& node) {
    return node.exists() && (field.exists() ? same_data(node, field) : !node.is_set() || node.key() == "path");
  };
  Written last;
  for (const Step* step : steps) {
    if (step->role == Step::Role::kKustomization) {
      if (const Value& setting = setting_behind(field, *step->root); setting.exists()) last = {step, &setting};
      continue;
    }
    if (const Value& node = follow(*step->root, object, path.steps()); wrote_it(node)) last = {step, &node};
    for (const Value& operation : step->root->items()) {
      if (const Value& node = follow_operation(operation, object, path); wrote_it(node)) last = {step, &node};
    }
  }
  return last;
}

std::optional<Origin> KustomizeOrigins::of(const Finding& finding, const Value& object) const {
  const std::vector<const Step*> steps = steps_for(object);
  Written written = last_to_write(finding.path, object, steps);
  // The field may be as the base has it, while a patch changed another that the fault depends on, such as a count.
  const auto is_patched = [](const Written& one) {
    return one.step != nullptr && one.step->role != Step::Role::kResource;
  };
  for (const Remedy& remedy : finding.remedies) {
    for (const FieldEdit& edit : remedy.edits) {
      if (is_patched(written) || !edit.path.find(object).exists()) continue;
      if (const Written other = last_to_write(edit.path, object, steps); is_patched(other)) written = other;
    }
  }
  if (written.step != nullptr) return written.step->document->origin_of(*written.node, finding.at_key);

  // A field that is missing, or a map that several steps made together, is shown where the map began.
  const Value& map = finding.path.nearest(object);
  const FieldPath path = FieldPath::of(map, object);
  if (!map.is_object() && !map.is_array()) return std::nullopt;
  for (const Step* step : steps) {
    if (step->role == Step::Role::kKustomization || !step->root->is_object()) continue;
    if (const Value& node = follow(*step->root, object, path.steps()); node.exists())
      return step->document->origin_of(node);
  }
  if (const Written whole = last_to_write(path, object, steps); whole.step != nullptr)
    return whole.step->document->origin_of(*whole.node);
  return std::nullopt;
}

}  // namespace usher::inspect::render
