#include "inspect/files/job.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/text.h"
#include "document/encoding.h"
#include "inspect/files/write.h"

namespace usher::inspect::files {

// Helm has filled in all that it will. Kustomize leaves a placeholder as it is, for Flux or a script.
Job::Job(const render::Target& rendered)
    : path{.path = rendered.file, .named = rendered.is_chart()},
      name(rendered.file),
      settings(rendered.settings),
      target(&rendered) {}

std::optional<std::string_view> Job::text() {
  if (target != nullptr) return target->text;
  if (is_foreign) return std::nullopt;
  if (!bytes_) {
    bytes_ = read(path);
    decoded_ = document::from_utf16(*bytes_);
  }
  const std::string_view result = decoded_ ? *decoded_ : *bytes_;
  is_foreign = !path.is_standard_input() && !manifest::looks_like_manifest(result);
  if (!is_foreign) return result;
  bytes_.reset();
  decoded_.reset();
  return std::nullopt;
}

void Job::check(std::string_view text) {
  Checked checked = checker->check(text, unfinished());
  kinds_passed_over = std::move(checked.kinds_passed_over);
  file = {.name = name, .found = std::move(checked.found), .is_standard_input = path.is_standard_input()};
  if (!path.is_standard_input()) return;
  // A generator that failed writes nothing, or its complaint, which need not be YAML.
  std::string cause = has_error() ? "" : why_not_objects(text);
  if (cause.empty() && lower(text.substr(0, 7)) == "error: ")
    cause = fmt::format("it starts with {}", quote(text.substr(0, text.find('\n'))));
  if (!cause.empty()) {
    failure = fmt::format("standard input is no manifest: {}", cause);
    if (file->found.objects.empty()) file.reset();
  }
}

void Job::examine(Task task) {
  repaired_bytes_.reset();
  const std::optional<std::string_view> before = text();
  if (before && task == Task::kCheck) {
    check(*before);
  } else if (before) {
    manifest::Repairs repairs = checker->find_repairs(*before, unfinished());
    std::string after = manifest::edited(*before, repairs.edits);
    check(after);
    if (file) file->repaired = std::move(repairs.repaired);
    if (task == Task::kDiff) {
      output = report::as_diff(name, *before, repairs.edits);
    } else if (!repairs.edits.empty()) {
      (path.is_standard_input() ? output : repaired_bytes_.emplace()) =
          document::encode_like(*bytes_, std::move(after));
    } else if (path.is_standard_input()) {
      output = *bytes_;
    }
  }
  // Only the texts that are still to be written stay in memory.
  if (repaired_bytes_) return;
  bytes_.reset();
  decoded_.reset();
}

void Job::save() {
  if (!repaired_bytes_) return;
  try {
    if (path.leads_out) {
      throw std::runtime_error(
          fmt::format("{} is a link that leads out of the folder, so it is left as it is; name it to repair it", name));
    }
    write(path.path, *repaired_bytes_, *bytes_);
  } catch (const std::runtime_error& error) {
    failure = error.what();
    check(decoded_ ? *decoded_ : *bytes_);
  }
}

bool Job::has_error() const { return file && report::totals_of({&*file, 1}).errors > 0; }

}  // namespace usher::inspect::files
