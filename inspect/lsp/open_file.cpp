#include "inspect/lsp/open_file.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "document/layout.h"
#include "inspect/files/paths.h"
#include "inspect/lsp/completion.h"
#include "inspect/lsp/positions.h"
#include "inspect/report/report.h"
#include "manifest/repair/remedy_text.h"

namespace usher::inspect::lsp {
namespace {

constexpr int kErrorDiagnostic = 1;
constexpr int kWarningDiagnostic = 2;
constexpr int kValueCompletion = 12;

// A text that is no file yet is taken to be in the working folder.
std::string path_of_uri(std::string_view uri) {
  constexpr std::string_view kScheme = "file://";
  if (!uri.starts_with(kScheme)) return files::absolute_path("untitled.yaml");
  std::string path;
  for (std::size_t at = uri.find('/', kScheme.size()); at < uri.size(); ++at) {
    auto byte = static_cast<unsigned char>(uri[at]);
    if (byte == '%' && at + 2 < uri.size()) {
      std::from_chars(&uri[at + 1], &uri[at + 2] + 1, byte, 16);
      at += 2;
    }
    path += static_cast<char>(byte);
  }
  return files::absolute_path(path);
}

// The mark ends with its line, as it does in a report.
std::size_t end_of_mark(std::string_view text, const manifest::PlacedFinding& placed) {
  return std::max(placed.begin, std::min(placed.end, document::line_end(text, placed.begin)));
}

Json diagnostic_of(const manifest::PlacedFinding& placed, std::string_view text, const Positions& positions) {
  return {{"range", positions.range(placed.begin, end_of_mark(text, placed))},
          {"severity", placed.finding.severity == Severity::kError ? kErrorDiagnostic : kWarningDiagnostic},
          {"code", placed.finding.rule},
          {"source", "usher"},
          {"message", report::full_message(placed)}};
}

// Whether the finding is on one of the lines from `begin` to `end`.
bool is_on_lines(const manifest::PlacedFinding& placed, std::string_view text, std::size_t begin, std::size_t end) {
  return document::line_begin(text, begin) <= placed.begin && placed.begin <= document::line_end(text, end);
}

}  // namespace

OpenFile::OpenFile(std::string uri, const Json& text_document)
    : uri_(std::move(uri)),
      path_(path_of_uri(uri_)),
      text_(text_document.at("text").get<std::string>()),
      version_(text_document.value("version", Json())) {}

void OpenFile::change(const Json& params) {
  findings_.clear();
  version_ = params.at("textDocument").value("version", Json());
  for (const Json& change : params.at("contentChanges")) {
    const Positions positions(text_);
    const bool is_whole = !change.contains("range") || change["range"].is_null();
    const std::size_t begin = is_whole ? 0 : positions.offset_of(change["range"].at("start"));
    const std::size_t end = is_whole ? text_.size() : positions.offset_of(change["range"].at("end"));
    text_.replace(begin, std::max(begin, end) - begin, change.at("text").get_ref<const std::string&>());
  }
}

void OpenFile::judge(Workspace& workspace) {
  findings_.clear();
  judged_in_ = workspace.around(path_);
  std::optional<Checker>& checker = judged_in_.checker;
  if (!checker || !manifest::looks_like_manifest(text_)) return;
  checker = checker->with(contents_of(text_, judged_in_.unfinished, judged_in_.knows_cluster));
  findings_ = checker->check(text_, judged_in_.unfinished).found.findings;
}

Json OpenFile::diagnostics(Workspace& workspace) {
  const Positions positions(text_);
  Json list = Json::array();
  try {
    judge(workspace);
  } catch (const std::runtime_error& error) {
    // Silence would pass for a clean file.
    if (manifest::looks_like_manifest(text_)) {
      list.push_back({{"range", positions.range(0, document::line_end(text_, 0))},
                      {"severity", kErrorDiagnostic},
                      {"source", "usher"},
                      {"message", fmt::format("this file is not checked: {}", printable(error.what()))}});
    }
  }
  for (const manifest::PlacedFinding& placed : findings_) list.push_back(diagnostic_of(placed, text_, positions));
  Json params{{"uri", uri_}, {"diagnostics", std::move(list)}};
  if (!version_.is_null()) params["version"] = version_;
  return params;
}

Json OpenFile::code_actions(const Json& params) const {
  const Positions positions(text_);
  Json actions = Json::array();
  const auto add = [&](std::string_view kind, const std::string& title, const auto& edits) -> Json& {
    Json changes = Json::array();
    for (const manifest::Edit& edit : edits)
      changes.push_back({{"range", positions.range(edit.begin, edit.end)}, {"newText", edit.text}});
    Json& action = actions.emplace_back(Json{{"title", title}, {"kind", kind}});
    action["edit"]["changes"][uri_] = std::move(changes);
    return action;
  };
  const Json only = params.value("/context/only"_json_pointer, Json());
  const auto is_wanted = [&](std::string_view kind) {
    return std::ranges::any_of(only, [&](const Json& start) { return kind.starts_with(start.get<std::string>()); });
  };
  if (is_wanted("source.fixAll.usher") && judged_in_.checker) {
    const manifest::Edits edits = judged_in_.checker->find_repairs(text_, judged_in_.unfinished).edits;
    if (!edits.empty()) add("source.fixAll.usher", "make each repair of `usher fix`", edits);
  }
  if (!only.empty() && !is_wanted("quickfix")) return actions;

  const std::size_t begin = positions.offset_of(params.at("range").at("start"));
  const std::size_t end = positions.offset_of(params.at("range").at("end"));
  for (const manifest::PlacedFinding& placed : findings_) {
    if (!is_on_lines(placed, text_, begin, end)) continue;
    const Json diagnostics = Json::array({diagnostic_of(placed, text_, positions)});
    if (placed.repairable) {
      const std::string title = advice_on_one_line(placed.finding);
      add("quickfix", title.empty() ? "repair: " + placed.finding.message : title, placed.replacements)
          .update({{"diagnostics", diagnostics}, {"isPreferred", true}});
    }
    for (const Remedy& remedy : placed.finding.remedies) {
      const auto edit =
          placed.repairable && remedy.sure ? std::nullopt : manifest::edit_for_remedy(text_, placed, remedy);
      if (edit) add("quickfix", remedy.text, manifest::Edits{*edit})["diagnostics"] = diagnostics;
    }
  }
  return actions;
}

Json OpenFile::hover(const Json& params) const {
  const std::size_t offset = Positions(text_).offset_of(params.at("position"));
  std::set<std::string_view> shown;
  std::string text;
  for (const manifest::PlacedFinding& placed : findings_) {
    if (!is_on_lines(placed, text_, offset, offset) || !shown.insert(placed.finding.rule).second) continue;
    const validators::Rule& rule = *judged_in_.checker->rules().find(placed.finding.rule);
    text += fmt::format("{}**{}**: {}\n\n{}\n", text.empty() ? "" : "\n", rule.id, rule.summary, rule.explanation);
    if (!rule.example.diff.empty()) text += fmt::format("\n```diff{}```\n", rule.example.diff);
  }
  return text.empty() ? Json() : Json{{"contents", {{"kind", "markdown"}, {"value", text}}}};
}

Json OpenFile::completion(const Json& params) const {
  Json items = Json::array();
  if (!judged_in_.checker) return items;
  const Positions positions(text_);
  const Completions found = complete(text_, positions.offset_of(params.at("position")), *judged_in_.checker);
  const Json range = positions.range(found.begin, found.end);
  for (const auto& [choice, about] : found.choices) {
    const std::string written = found.is_quoted ? choice : document::spelt(choice, false);
    items.push_back({{"label", choice},
                     {"kind", kValueCompletion},
                     {"detail", about},
                     {"textEdit", {{"range", range}, {"newText", written}}}});
  }
  return items;
}

}  // namespace usher::inspect::lsp
