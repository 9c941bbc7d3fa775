#include "kube/list.h"

#include <fmt/core.h>

#include <cctype>

namespace usher::kube {
namespace {

constexpr int kMostListAttempts = 4;

std::string list_pages(Session& session, const std::string& target, Detail detail, const ObjectVisitor& visit) {
  PageEnd end = read_page(session, target, session.usual_deadline(), detail, visit);
  while (!end.next.empty()) {
    const std::string token = end.next;
    const std::string next = fmt::format("{}&continue={}", target, url_escaped(token));
    end = read_page(session, next, session.usual_deadline(), detail, visit);
    if (end.next == token) throw Error("the list does not advance");
  }
  return end.resource_version;
}

}  // namespace

std::string url_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = std::isalnum(byte) != 0 || c == '-' || c == '.' || c == '_' || c == '~';
    escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string Query::path(std::string_view version, std::string_view name) const {
  std::string text = group.empty() ? "/api/" : fmt::format("/apis/{}/", url_escaped(group));
  text += url_escaped(version);
  if (!namespace_name.empty()) text += "/namespaces/" + url_escaped(namespace_name);
  text += "/" + url_escaped(resource);
  if (!name.empty()) text += "/" + url_escaped(name);
  return text;
}

std::string Query::target(std::string_view version) const {
  std::string text = path(version) + "?";
  if (!field_selector.empty()) text += fmt::format("fieldSelector={}&", url_escaped(field_selector));
  if (!label_selector.empty()) text += fmt::format("labelSelector={}&", url_escaped(label_selector));
  return text;
}

PageEnd read_page(Session& session, const std::string& target, Clock::time_point deadline, Detail detail,
                  const ObjectVisitor& visit) {
  PageStream page;
  session.get_in_pieces(target, deadline, detail, [&](std::string_view piece) { page.feed(piece, visit); });
  return page.finish();
}

ListEnd list(Session& session, const Query& query, const std::function<void()>& begin, const ObjectVisitor& visit) {
  int restarts = 0;
  for (auto version = query.versions.begin(); version != query.versions.end();) {
    try {
      begin();
      const std::string target = fmt::format("{}limit={}", query.target(*version), query.page_size);
      return {*version, list_pages(session, target, query.detail, visit)};
    } catch (const AnswerCut&) {
      if (++restarts == kMostListAttempts) throw;
    } catch (const ApiError& error) {
      if (error.status == kNotFound) {
        ++version;
      } else if (error.status != kGone || ++restarts == kMostListAttempts) {
        throw;
      }
    }
  }
  throw ApiError(kNotFound, "the cluster has no such resource");
}

}  // namespace usher::kube
