#include <map>
#include <stdexcept>

#include "inspect/files/job.h"
#include "inspect/files/parallel.h"
#include "view/custom_resource_definition.h"

namespace usher::inspect::files {
namespace {

bool knows_cluster(const Settings& settings) {
  return reads_live(settings.inputs) || !settings.inputs.cluster.files.empty();
}

// Files are applied together only if they go to the same cluster.
std::set<std::filesystem::path> cluster_of(const Settings& settings) {
  std::set<std::filesystem::path> files;
  for (const std::string& file : settings.inputs.cluster.files) files.insert(real_path(file));
  return files;
}

// Without a cluster, the files' queues and the like would be only a part of the truth. A CRD is whole by itself.
Contents definitions_in(std::string_view text, manifest::Unfinished unfinished) {
  const Collection& definitions = CustomResourceDefinition::kCollection;
  if (text.find(definitions.kind) == std::string_view::npos) return {};
  Contents contents{contents_of(text, unfinished).cluster_objects};
  std::erase_if(contents.cluster_objects,
                [&](const auto& object) { return cluster::collection_of(object->root()) != &definitions; });
  return contents;
}

void share_checker(const std::vector<Job*>& jobs, const FilesAtHand& at_hand) {
  Checker common =
      Checker(*jobs.front()->settings, at_hand.namespaces()).with(at_hand.pod_groups()).with(at_hand.agreed());
  std::map<std::vector<Brought>, std::optional<Checker>> by_choice;
  for (Job* job : jobs) {
    const std::vector<Brought> nearest = at_hand.nearest_to(absolute_path(job->name));
    std::optional<Checker>& checker = by_choice[nearest];
    if (!checker) checker = common.with(nearest);
    job->checker = checker;
  }
}

}  // namespace

void provide_checkers(std::vector<Job>& jobs) {
  std::vector<Contents> contents(jobs.size());
  const auto contents_in = [&](const Job& job) -> Contents& {
    return contents[static_cast<std::size_t>(&job - jobs.data())];
  };
  on_all_cores(jobs, [&](Job& job) {
    const auto read = knows_cluster(*job.settings) ? contents_of : definitions_in;
    if (const auto text = job.text()) contents_in(job) = read(*text, job.unfinished());
  });
  std::map<const Settings*, std::vector<Job*>> by_settings;
  for (Job& job : jobs) by_settings[job.settings].push_back(&job);

  std::map<std::set<std::filesystem::path>, FilesAtHand> by_cluster;
  for (const auto& [settings, group] : by_settings) {
    FilesAtHand& at_hand = by_cluster[cluster_of(*settings)];
    const std::string namespace_name = namespace_of(settings->inputs);
    for (const Job* job : group) at_hand.add(absolute_path(job->name), namespace_name, contents_in(*job));
  }
  for (const auto& [settings, group] : by_settings) {
    try {
      share_checker(group, by_cluster[cluster_of(*settings)]);
    } catch (const std::runtime_error& error) {
      for (Job* job : group) job->failure = error.what();
    }
  }
}

}  // namespace usher::inspect::files
