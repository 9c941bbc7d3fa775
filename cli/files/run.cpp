#include "cli/files/run.h"

#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <optional>
#include <stdexcept>
#include <thread>

#include "base/names.h"
#include "base/text.h"
#include "cli/files/settings.h"
#include "document/encoding.h"
#include "inspect/files/walk.h"
#include "validators/decide.h"
#include "validators/pod_groups.h"
#include "validators/rule.h"

namespace usher::cli {
namespace {

auto report_writers() {
  return std::map<std::string, decltype(&inspect::report::as_text)>{{"text", inspect::report::as_text},
                                                                    {"json", inspect::report::as_json},
                                                                    {"sarif", inspect::report::as_sarif},
                                                                    {"junit", inspect::report::as_junit},
                                                                    {"github", inspect::report::as_github}};
}

struct Job {
  inspect::files::Path path;
  std::optional<std::string> bytes;
  std::optional<std::string> decoded;  // only if the bytes are UTF-16
  std::optional<inspect::report::File> file;
  std::string output;
  std::string failure;
  std::vector<Document> cluster_objects;
  std::set<std::string> namespaces;
  validators::PodGroups pod_groups;

  bool is_foreign = false;

  // Text on standard input, or in a file that is named, is about to be applied as it stands.
  manifest::Unfinished unfinished() const { return {.has_placeholders = !path.named, .is_partial = path.is_patch}; }

  // Nothing for a file that is not Kubernetes'.
  std::optional<std::string_view> text() {
    if (!bytes) {
      bytes = read(path);
      decoded = document::from_utf16(*bytes);
    }
    const std::string_view result = decoded ? *decoded : *bytes;
    is_foreign = !path.is_standard_input() && !manifest::looks_like_manifest(result);
    return is_foreign ? std::nullopt : std::optional(result);
  }
};

void on_all_cores(std::vector<Job>& jobs, const std::function<void(Job&)>& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < jobs.size(); at = next++) {
      try {
        if (jobs[at].failure.empty()) task(jobs[at]);
      } catch (const std::exception& error) {
        jobs[at].failure = error.what();
      }
    }
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min<std::size_t>(jobs.size(), std::thread::hardware_concurrency())) {
    others.emplace_back(work);
  }
  work();
}

Policy policy_without_ignored(const Flags& flags) {
  Policy policy = policy_in_force(flags.inputs);
  const std::vector<std::string_view> ids = validators::rule_ids();
  for (const std::string& pattern : flags.ignored) {
    if (std::ranges::none_of(ids, [&](std::string_view id) { return validators::names_rule(pattern, id); })) {
      const std::vector<std::string_view> near = nearest_names(pattern, ids);
      throw std::runtime_error(fmt::format("--ignore: no rule or family is called {}; {}", quote(pattern),
                                           near.empty() ? "see `usher rules`" : "perhaps " + list_of(near)));
    }
    for (const std::string_view id : ids) {
      if (validators::names_rule(pattern, id)) policy.severities[std::string(id)] = Severity::kOff;
    }
  }
  return policy;
}

// A queue may be defined in one of the files, and used in another.
LoadedView view_with_files(const Inputs& inputs, std::vector<Job>& jobs) {
  if (inputs.cluster.files.empty() && !reads_live(inputs)) return load_view(inputs);
  on_all_cores(jobs, [](Job& job) {
    const auto collect = [&](const Value& object, manifest::Unfinished unfinished) {
      if (unfinished.is_partial) return Decision();
      if (describes_cluster(object)) job.cluster_objects.emplace_back().copy(nullptr, {}, object);
      job.pod_groups.add(object);
      const std::string_view namespace_name = object.at("metadata.namespace").string();
      if (dns_label_error(namespace_name).empty()) job.namespaces.emplace(namespace_name);
      return Decision();
    };
    const auto silent = [](const Finding&, const Value&) { return Severity::kOff; };
    if (const auto text = job.text()) manifest::check(*text, {collect, silent, {}, job.unfinished()});
  });
  Extras extras{.with_names = true};
  for (const Job& job : jobs) {
    for (const Document& object : job.cluster_objects) extras.objects.push_back(&object.root());
    extras.namespaces.insert(job.namespaces.begin(), job.namespaces.end());
  }
  return load_view(inputs, extras);
}

bool takes_colour(std::FILE* stream) {
  const char* refused = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return ::isatty(::fileno(stream)) != 0 && (refused == nullptr || *refused == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// A failure shows when the stream is flushed at exit.
void put_bytes(std::FILE* stream, std::string_view bytes) {
  static_cast<void>(std::fwrite(bytes.data(), 1, bytes.size(), stream));
}

Exit print_results(std::vector<Job>& jobs, const Flags& flags, std::FILE* report_to, inspect::report::Options options) {
  std::vector<inspect::report::File> files;
  bool failed = false;
  for (Job& job : jobs) {
    options.skipped.foreign += job.is_foreign ? 1 : 0;
    options.skipped.templates += job.file && job.file->found.has_unread_template ? 1 : 0;
    put_bytes(stdout, job.output);
    if (job.file) files.push_back(std::move(*job.file));
    if (!job.failure.empty()) fmt::print(stderr, "usher: {}\n", printable(job.failure));
    failed = failed || !job.failure.empty();
  }
  const inspect::report::Totals totals = inspect::report::totals_of(files);
  // A filter that has nothing to say keeps quiet.
  const bool quiet =
      report_to == stderr && flags.format == "text" && totals.errors + totals.warnings + totals.repaired == 0;
  if (!quiet && (!failed || !files.empty())) {
    static_cast<void>(std::fflush(stdout));
    put_bytes(report_to, report_writers().at(flags.format)(files, options));
  }
  if (failed) return Exit::kFailure;
  return totals.errors > 0 || (flags.strict && totals.warnings > 0) ? Exit::kFindings : Exit::kClean;
}

}  // namespace

void add_flags(CLI::App& command, Flags& flags) {
  command.add_option("PATH", flags.paths, "A file, a folder of .yaml, .yml and .json files, or - for standard input")
      ->required()
      ->type_name("");
  add_policy_flag(command, flags.inputs);
  add_cluster_file_flags(command, flags.inputs);
  add_connection_flags(command, flags.inputs);
  add_namespace_flag(command, flags.inputs);
  add_user_flags(command, flags.inputs);
  command.add_option("--format", flags.format, "The form of the report; text by default")
      ->check(CLI::IsMember({"text", "json", "sarif", "junit", "github"}));
  command.add_flag("--strict", flags.strict, "Exit with 1 for warnings too");
  command.add_option("--ignore", flags.ignored, "Turn off a rule, or a family of rules; may be repeated")
      ->type_name("RULE")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--exclude", flags.excluded,
                  "Skip what matches this pattern, written as in .gitignore; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  command.add_flag("--force-exclude", flags.force_exclude, "Treat files that are named like those found in a folder");
  command.add_flag("--isolated", flags.isolated, "Read no .usher.yaml");
  command.add_option("--stdin-filename", flags.stdin_name, "What to call standard input in the report")
      ->type_name("NAME");
}

Exit run(const Flags& given, const Work& work, std::FILE* report_to, bool written) {
  const Flags flags = with_settings(given);
  const Policy policy = policy_without_ignored(flags);
  inspect::files::Walk found =
      inspect::files::walk(flags.paths, {flags.excluded_from, views_of(flags.excluded)}, flags.force_exclude);
  std::vector<Job> jobs;
  jobs.reserve(found.paths.size());
  for (inspect::files::Path& path : found.paths) jobs.push_back({std::move(path)});
  const LoadedView loaded = view_with_files(flags.inputs, jobs);
  validators::PodGroups pod_groups;
  for (const Job& job : jobs) pod_groups.add(job.pod_groups);
  const std::optional<User> user = user_of(flags.inputs);
  const std::string namespace_name = namespace_of(flags.inputs);
  const auto judge = [&](const Value& object, manifest::Unfinished unfinished) {
    return validators::decide({.object = &object,
                               .namespace_name = namespace_name,
                               .user = user ? &*user : nullptr,
                               .has_placeholders = unfinished.has_placeholders,
                               .is_partial = unfinished.is_partial},
                              {.policy = policy, .cluster = *loaded.view, .pod_groups = &pod_groups});
  };
  const auto grade = [&](const Finding& finding, const Value& object) {
    return validators::grade_file_finding(finding, object, policy);
  };
  const auto is_waived_by = [](std::string_view name, std::string_view id) {
    return validators::names_rule(name, id) && !validators::find_rule(id)->guards_access;
  };

  on_all_cores(jobs, [&](Job& job) {
    if (const auto text = job.text()) {
      const bool piped = job.path.is_standard_input();
      inspect::report::File file{.name = piped ? flags.stdin_name : job.path.path, .is_standard_input = piped};
      job.output = work({job.path, *job.bytes, *text}, {judge, grade, is_waived_by, job.unfinished()}, file);
      job.file = std::move(file);
    }
    job.bytes.reset();
    job.decoded.reset();
  });

  return print_results(
      jobs, flags, report_to,
      {takes_colour(report_to), flags.strict, written, loaded.unread, {found.chart_templates, found.excluded}});
}

}  // namespace usher::cli
