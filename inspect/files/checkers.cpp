#include <map>
#include <stdexcept>

#include "inspect/files/job.h"
#include "inspect/files/parallel.h"

namespace usher::inspect::files {
namespace {

// What goes to one cluster. Two renderings may be two stages of one thing, so neither sees the other's objects.
struct ForOneCluster {
  FilesAtHand everything;   // what a file is judged with
  FilesAtHand plain_files;  // what a rendering is judged with, besides its own objects
};

// Files that see the same objects share a view of the cluster.
class SharedViews {
 public:
  SharedViews(Checker checker, const FilesAtHand& at_hand)
      : at_hand_(at_hand), common_(checker.with(at_hand.agreed()).with(at_hand.pod_groups())) {}

  Checker& checker_for(const Job& job) {
    const std::vector<Brought> nearest = at_hand_.nearest_to(job.name);
    const auto known = by_choice_.find(nearest);
    return known != by_choice_.end() ? known->second : by_choice_.emplace(nearest, common_.with(nearest)).first->second;
  }

 private:
  const FilesAtHand& at_hand_;
  Checker common_;
  std::map<std::vector<Brought>, Checker> by_choice_;
};

void share_checker(const std::vector<Job*>& jobs, const ForOneCluster& at_hand) {
  const Checker checker(*jobs.front()->settings, at_hand.everything.namespaces());
  SharedViews for_files(checker, at_hand.everything);
  std::optional<SharedViews> for_renderings;
  for (Job* job : jobs) {
    if (job->target == nullptr) {
      job->checker = for_files.checker_for(*job);
      continue;
    }
    if (!for_renderings) for_renderings.emplace(checker, at_hand.plain_files);
    job->checker = for_renderings->checker_for(*job).with(job->contents);
  }
}

}  // namespace

void provide_checkers(std::vector<Job>& jobs) {
  on_all_cores(jobs, [](Job& job) {
    if (const auto text = job.text())
      job.contents = contents_of(*text, job.unfinished(), job.settings->knows_cluster());
  });
  std::map<const Settings*, std::vector<Job*>> by_settings;
  for (Job& job : jobs) by_settings[job.settings].push_back(&job);

  std::map<std::set<std::filesystem::path>, ForOneCluster> by_cluster;
  for (const auto& [settings, group] : by_settings) {
    ForOneCluster& at_hand = by_cluster[settings->cluster_files()];
    const std::string namespace_name = namespace_of(settings->inputs);
    for (const Job* job : group) {
      at_hand.everything.add(job->name, namespace_name, job->contents);
      if (job->target == nullptr) at_hand.plain_files.add(job->name, namespace_name, job->contents);
    }
  }
  for (const auto& [settings, group] : by_settings) {
    try {
      share_checker(group, by_cluster[settings->cluster_files()]);
    } catch (const std::runtime_error& error) {
      for (Job* job : group) job->failure = error.what();
    }
  }
}

}  // namespace usher::inspect::files
