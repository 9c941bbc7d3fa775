#include "inspect/render/target.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/file.h"
#include "base/text.h"
#include "document/objects.h"
#include "inspect/files/kustomization.h"
#include "inspect/files/paths.h"
#include "inspect/render/tool.h"

namespace usher::inspect::render {
namespace {

namespace fs = std::filesystem;

// Follows a kustomization down through its bases and components.
void add_sources(const fs::path& file, Target& target) {
  if (!target.sources.insert(files::real_path(file)).second) return;
  const files::Kustomization kustomization = files::read_kustomization(file);
  target.remote.insert(target.remote.end(), kustomization.remote.begin(), kustomization.remote.end());
  for (const auto* paths : {&kustomization.resources, &kustomization.patches, &kustomization.transformers}) {
    for (const fs::path& path : *paths) {
      if (const auto inner = files::kustomization_in(path)) {
        add_sources(*inner, target);
      } else {
        target.sources.insert(path);
      }
    }
  }
}

// Flux has an object of the same kind and name as a kustomization, which only its controller can render.
bool can_stand_alone(const fs::path& file) {
  bool can = true;
  document::for_each_object(read_file(file), file.native(), [&](const Value& object) {
    can = object["type"].text() != "library" && object["kind"].text() != "Component" &&
          !object["apiVersion"].text().starts_with("kustomize.toolkit.fluxcd.io/");
  });
  return can;
}

bool is_subchart(const fs::path& file) {
  const fs::path holder = file.parent_path().parent_path();
  return file.filename() == "Chart.yaml" && holder.filename() == "charts" &&
         files::is_there(holder.parent_path() / "Chart.yaml");
}

}  // namespace

std::vector<Target> targets_among(const std::vector<std::string>& files, const std::vector<std::string>& arguments,
                                  SettingsFiles& settings) {
  std::vector<Target> targets;
  std::set<fs::path> parts;
  for (const std::string& file : files) {
    Target target{.file = file, .settings = &settings.of_file(file)};
    try {
      if (!can_stand_alone(file)) continue;
      if (!target.is_chart()) add_sources(file, target);
    } catch (const std::runtime_error& error) {
      target.failure = fmt::format("cannot render {}: {}", target.folder().native(), error.what());
    }
    const fs::path own = files::real_path(file);
    std::ranges::copy_if(target.sources, std::inserter(parts, parts.end()),
                         [&](const fs::path& path) { return path != own; });
    targets.push_back(std::move(target));
  }
  std::set<fs::path> named;
  for (const std::string& argument : arguments) named.insert(files::real_path(argument));
  std::erase_if(targets, [&](const Target& target) {
    const fs::path file = files::real_path(target.file);
    return (parts.contains(file) || is_subchart(file)) && !named.contains(file) && !named.contains(file.parent_path());
  });
  return targets;
}

void render(Target& target, const Options& options) {
  // Either tool would take some relative paths for an address or a flag.
  const std::string folder = files::absolute_path(target.folder());
  std::vector<std::string> command{"kubectl", "kustomize", folder};
  if (target.is_chart()) {
    command = {"helm", "template", folder, "--namespace=" + namespace_of(target.settings->inputs)};
    for (const std::string& file : target.settings->values) command.push_back("--values=" + file);
  }
  const std::vector<std::string>& more = target.is_chart() ? options.helm_arguments : options.kustomize_arguments;
  command.insert(command.end(), more.begin(), more.end());
  try {
    if (!target.remote.empty() && !options.allow_remote) {
      throw std::runtime_error(
          fmt::format("it would fetch {}; --allow-remote lets it", list_of(views_of(target.remote))));
    }
    target.text = output_of(command);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot render {}: {}", target.folder().native(), error.what()));
  }
}

}  // namespace usher::inspect::render
