#include "inspect/files/run.h"

#include <map>
#include <stdexcept>

#include "base/text.h"
#include "inspect/baseline.h"
#include "inspect/files/job.h"
#include "inspect/files/kustomization.h"
#include "inspect/files/parallel.h"
#include "inspect/files/walk.h"
#include "inspect/files/write.h"
#include "inspect/render/source_report.h"

namespace usher::inspect::files {
namespace {

// A file with errors may be a patch that a kustomization outside the given paths names, or lack only what one adds.
// The search for those is slow beside a check, so only such a file starts it.
void examine_again_as_parts(std::vector<Job>& jobs, Kustomizations& kustomizations, Task task) {
  for (Job& job : jobs) {
    if (job.path.is_patch || job.path.is_standard_input() || job.target != nullptr || !job.has_error()) continue;
    const std::filesystem::path file = real_path(job.path.path);
    if (const std::optional<std::filesystem::path> repository = repository_of(file))
      kustomizations.add_below(*repository);
    job.path.is_patch = kustomizations.is_patch(file);
    job.changes = kustomizations.changes_to(file);
    if (job.path.is_patch || !job.changes.empty()) job.examine(task);
    std::string().swap(job.changes);  // a copy for each of many resources would add up
  }
}

// A file that went into a rendering is judged there. If rendering failed, its own findings may tell why.
std::vector<Job> jobs_for(const Walk& found, const std::vector<render::Target>& targets, const Run& request,
                          SettingsFiles& settings) {
  std::vector<Job> jobs;
  jobs.reserve(found.paths.size() + targets.size());
  std::set<std::filesystem::path> sources;
  for (const render::Target& target : targets) {
    if (!target.failure.empty()) continue;
    jobs.emplace_back(target);
    sources.insert(target.sources.begin(), target.sources.end());
    sources.insert(real_path(target.file));
  }
  for (const Path& path : found.paths) {
    if (!sources.empty() && sources.contains(real_path(path.path))) continue;
    const std::string& name = path.is_standard_input() ? request.stdin_name : path.path;
    jobs.emplace_back(path, name, settings.of_file(name));
  }
  return jobs;
}

void apply_baselines(std::vector<Job>& jobs, const Run& request, Outcome& outcome) {
  const bool records = !request.write_baseline.empty();
  if (records && !outcome.failures.empty()) {
    return outcome.failures.push_back(request.write_baseline + " is not written, since not all could be checked");
  }
  std::map<std::string, std::vector<report::File*>> by_baseline;
  if (records) by_baseline[request.write_baseline];
  for (Job& job : jobs) {
    const std::string& name = records ? request.write_baseline : job.settings->baseline;
    if (job.file && !name.empty()) by_baseline[name].push_back(&*job.file);
  }
  for (const auto& [name, files] : by_baseline) {
    Baseline baseline(name, records);
    if (records) {
      baseline.record(files);
      write(name, baseline.text());
    }
    const report::BaselineCounts counts = baseline.hide_known(files);
    outcome.baseline.known += counts.known;
    outcome.baseline.gone += counts.gone;
  }
}

void add_results(Job& job, render::SourceReport& rendered, Outcome& outcome) {
  outcome.output += job.output;
  outcome.skipped.foreign += job.is_foreign ? 1 : 0;
  outcome.skipped.kinds.merge(job.kinds_passed_over);
  if (job.checker && outcome.unread.empty()) outcome.unread = job.checker->unread();
  const auto has_its_policy = [&](const Checker& checker) { return &checker.policy() == &job.checker->policy(); };
  if (job.checker && std::ranges::none_of(outcome.checkers, has_its_policy)) outcome.checkers.push_back(*job.checker);
  if (!job.file) return;
  outcome.skipped.templates += job.file->found.has_unread_template ? 1 : 0;
  if (job.target != nullptr) return rendered.add(*job.target, std::move(job.file->found), *job.checker);
  outcome.files.push_back(std::move(*job.file));
}

// Many files may fail for one cause, such as a broken policy.
template <class Jobs>
void add_failures(const Jobs& jobs, Outcome& outcome) {
  for (const auto& job : jobs) {
    if (!job.failure.empty() && !contains(outcome.failures, job.failure)) outcome.failures.push_back(job.failure);
  }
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
  Outcome outcome{.skipped = {.excluded = found.excluded}};
  std::vector<render::Target> targets;
  if (request.render) {
    targets = render::targets_among(found.renderable, request.paths, settings);
    on_all_cores(targets, [&](render::Target& target) { render::render(target, *request.render); });
    add_failures(targets, outcome);
  } else {
    for (const std::string& file : found.renderable)
      ++(file.ends_with("Chart.yaml") ? outcome.skipped.charts : outcome.skipped.kustomizations);
  }
  if (std::ranges::none_of(targets, &render::Target::is_chart)) outcome.skipped.templates = found.chart_templates;

  std::vector<Job> jobs = jobs_for(found, targets, request, settings);
  // A broken policy is a failure even where there is no file to judge by it.
  if (jobs.empty()) static_cast<void>(Checker(settings.nearest(absolute_path(request.paths.at(0)))));

  provide_checkers(jobs);
  on_all_cores(jobs, [&](Job& job) { job.examine(request.task); });
  examine_again_as_parts(jobs, found.kustomizations, request.task);
  for (Job& job : jobs) job.save();
  add_failures(jobs, outcome);
  apply_baselines(jobs, request, outcome);

  render::SourceReport rendered;
  for (Job& job : jobs) add_results(job, rendered, outcome);
  std::ranges::move(std::move(rendered).files(), std::back_inserter(outcome.files));
  return outcome;
}

}  // namespace usher::inspect::files
