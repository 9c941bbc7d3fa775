#include "inspect/files/run.h"

#include <map>

#include "base/text.h"
#include "inspect/files/job.h"
#include "inspect/files/kustomization.h"
#include "inspect/files/parallel.h"
#include "inspect/files/walk.h"

namespace usher::inspect::files {
namespace {

// A file with errors may be a patch that a kustomization outside the given paths names. The search for one is slow
// beside a check, so only such a file starts it.
void examine_again_as_patches(std::vector<Job>& jobs, const Run& request) {
  std::map<std::filesystem::path, std::set<std::filesystem::path>> by_repository;
  for (const std::string& argument : request.paths) by_repository[real_path(argument)];  // the walk has seen these
  for (Job& job : jobs) {
    if (job.path.is_patch || job.path.is_standard_input() || !job.has_error()) continue;
    const std::filesystem::path file = real_path(job.path.path);
    const std::optional<std::filesystem::path> repository = repository_of(file);
    if (!repository) continue;
    const auto [patches, is_new] = by_repository.try_emplace(*repository);
    if (is_new) patches->second = patches_named_below(*repository);
    job.path.is_patch = patches->second.contains(file);
    if (job.path.is_patch) job.examine(request.task);
  }
}

void add_results(Job& job, Outcome& outcome) {
  outcome.output += job.output;
  outcome.skipped.foreign += job.is_foreign ? 1 : 0;
  outcome.skipped.kinds.merge(job.kinds_passed_over);
  if (!job.failure.empty() && !contains(outcome.failures, job.failure)) outcome.failures.push_back(job.failure);
  if (job.checker && outcome.unread.empty()) outcome.unread = job.checker->unread();
  const auto has_its_policy = [&](const Checker& checker) { return &checker.policy() == &job.checker->policy(); };
  if (job.checker && std::ranges::none_of(outcome.checkers, has_its_policy)) outcome.checkers.push_back(*job.checker);
  if (!job.file) return;
  outcome.skipped.templates += job.file->found.has_unread_template ? 1 : 0;
  outcome.files.push_back(std::move(*job.file));
}

}  // namespace

std::vector<const validators::Rule*> Outcome::rules() const {
  std::vector<const validators::Rule*> all(validators::all_rules().begin(), validators::all_rules().end());
  for (const Checker& checker : checkers) {
    for (const validators::Rule* rule : checker.rules().all()) {
      if (std::ranges::count(all, rule->id, &validators::Rule::id) == 0) all.push_back(rule);
    }
  }
  return all;
}

Outcome run(const Run& request) {
  SettingsFiles settings(request.flags, request.isolated);
  Walk found = walk(request.paths, settings, request.force_exclude);
  Outcome outcome{.skipped = {.templates = found.chart_templates, .excluded = found.excluded}};
  std::vector<Job> jobs;
  jobs.reserve(found.paths.size());
  for (const Path& path : found.paths) {
    const std::string& name = path.is_standard_input() ? request.stdin_name : path.path;
    jobs.emplace_back(path, name, settings.of_file(name));
  }
  // A broken policy is a failure even where there is no file to judge by it.
  if (jobs.empty()) static_cast<void>(Checker(settings.nearest(absolute_path(request.paths.at(0)))));

  provide_checkers(jobs);
  on_all_cores(jobs, [&](Job& job) { job.examine(request.task); });
  examine_again_as_patches(jobs, request);
  for (Job& job : jobs) {
    job.save();
    add_results(job, outcome);
  }
  return outcome;
}

}  // namespace usher::inspect::files
