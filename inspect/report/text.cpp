#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/shell.h"
#include "base/text.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return count_of(static_cast<std::int64_t>(count), noun);
}

class TextReport {
 public:
  explicit TextReport(const Options& options) : options_(options) {}

  std::string write(std::span<const File> files) && {
    for (const File& file : files) {
      const std::string name = printable(file.name);
      for (const manifest::PlacedFinding& placed : file.repaired) {
        heading(name, placed, paint(kGreen, options_.written ? "repaired" : "would repair"));
      }
      for (const manifest::PlacedFinding& placed : file.found.findings) finding(file, name, placed);
      for (const manifest::JudgedObject& object : file.found.objects) notes(name, object);
    }
    unrendered(options_.skipped);
    skipped(options_.skipped);
    baseline(options_.baseline);
    summary(totals_of(files), files.size());
    return std::move(out_);
  }

 private:
  static constexpr std::string_view kBold = "1";
  static constexpr std::string_view kRed = "1;31";
  static constexpr std::string_view kGreen = "32";
  static constexpr std::string_view kYellow = "1;33";
  static constexpr std::string_view kCyan = "36";

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
    out_ += '\n';
  }

  std::string paint(std::string_view colour, std::string_view text) const {
    return options_.colour ? fmt::format("\x1b[{}m{}\x1b[0m", colour, text) : std::string(text);
  }

  void heading(std::string_view name, const manifest::PlacedFinding& placed, std::string_view label) {
    line("{} {}: {} [{}]", paint(kBold, fmt::format("{}:{}:{}:", name, placed.place.line, placed.place.column)), label,
         placed.finding.message, placed.finding.rule);
  }

  void finding(const File& file, std::string_view name, const manifest::PlacedFinding& placed) {
    const std::string_view colour = placed.finding.severity == Severity::kError ? kRed : kYellow;
    heading(name, placed, paint(colour, name_of(placed.finding.severity)));
    const std::size_t width = std::max<std::size_t>(5, std::to_string(placed.place.line).size() + 2);
    const std::string before = printable(placed.place.before);
    const std::string marked = printable(placed.place.marked);
    line("{:>{}} | {}{}{}", placed.place.line, width, before, marked, printable(placed.place.after));
    line("{:{}} | {:{}}{}", "", width, "", document::count_characters(before),
         paint(colour, std::string(std::max<std::size_t>(1, document::count_characters(marked)), '^')));
    if (!placed.helm_source.empty()) line("  from the template {}", printable(placed.helm_source));
    if (!placed.finding.hint.empty()) {
      for (const std::string_view hint : split(placed.finding.hint, '\n')) line("  {}", hint);
    }
    const std::string deletion = deletion_of(placed);
    if (!placed.write.empty()) {
      line("  {}{}:", deletion.empty() ? "" : deletion + " and ", placed.repairable ? "write" : "perhaps write");
    } else if (!deletion.empty()) {
      line("  {}", deletion);
    }
    for (const manifest::PlacedFinding::Line& written : placed.write) {
      line("{:>{}} | {}", written.number, width, paint(kGreen, printable(written.text)));
    }
    if (placed.repairable) line("  `usher fix {}` does this.", file.is_standard_input ? "-" : shell_path(file.name));
    out_ += '\n';
  }

  void notes(std::string_view name, const manifest::JudgedObject& object) {
    const Decision& decision = object.decision;
    const auto note = [&](std::string_view text) {
      line("{} {}: {} {}: {}", paint(kBold, fmt::format("{}:{}:", name, object.line)), paint(kCyan, "note"),
           decision.kind, quote(decision.name), text);
    };
    if (!decision.help.empty()) note("for help: " + decision.help);
    if (decision.omitted_findings > 0) note(counted(decision.omitted_findings, "more finding") + " not shown");
    for (const std::string_view rule : decision.failed_rules) note(fmt::format("the rule {} failed to run", rule));
    if (decision.verdict == Verdict::kDeny || decision.patch.empty()) return;
    if (!decision.queue.empty()) note("goes to the queue " + printable(decision.queue));
    for (const std::string& notice : decision.notices) note(notice);
  }

  void unrendered(const Skipped& counts) {
    std::vector<std::string> parts;
    if (counts.kustomizations > 0) parts.push_back(counted(counts.kustomizations, "kustomization"));
    if (counts.charts > 0) parts.push_back(counted(counts.charts, "chart"));
    if (!parts.empty()) line("did not render {}; `usher check --render` does", fmt::join(parts, " and "));
  }

  void baseline(const BaselineCounts& counts) {
    if (counts.known > 0) line("the baseline hides {}", counted(counts.known, "finding"));
    if (counts.gone > 0)
      line("the baseline has {} that no longer occur{}; --write-baseline updates it", counted(counts.gone, "finding"),
           counts.gone == 1 ? "s" : "");
  }

  void skipped(const Skipped& counts) {
    std::vector<std::string> parts;
    if (counts.templates > 0)
      parts.push_back(counted(counts.templates, "template") +
                      " (render them first: helm template CHART | usher check -)");
    if (counts.excluded > 0) parts.push_back(counted(counts.excluded, "ignored path"));
    if (counts.foreign > 0) parts.push_back(counted(counts.foreign, "file") + " without a Kubernetes object");
    if (!parts.empty()) line("skipped {}", fmt::join(parts, ", "));
    constexpr std::size_t kMostKinds = 100;
    if (!counts.kinds.empty()) line("passed over these kinds: {}", list_of(views_of(counts.kinds), kMostKinds));
  }

  void summary(const Totals& totals, std::size_t files) {
    std::vector<std::string> parts;
    if (totals.errors > 0) parts.push_back(paint(kRed, counted(totals.errors, "error")));
    if (totals.warnings > 0) parts.push_back(paint(kYellow, counted(totals.warnings, "warning")));
    std::string text = parts.empty() ? paint(kGreen, "no findings") : fmt::format("{}", fmt::join(parts, " and "));
    if (totals.repaired > 0) {
      text = fmt::format("{} {}; {} left", counted(totals.repaired, "repair"), options_.written ? "made" : "to make",
                         text);
    }
    text += fmt::format(" in {} ({} checked)", counted(files, "file"), counted(totals.objects, "workload"));
    if (totals.repairable > 0) text += fmt::format("; `usher fix` repairs {}", totals.repairable);
    line("{}", text);
  }

  const Options& options_;
  std::string out_;
};

}  // namespace

std::string as_text(std::span<const File> files, const Options& options) { return TextReport(options).write(files); }

}  // namespace usher::inspect::report
