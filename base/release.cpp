#include "base/release.h"

#include <algorithm>
#include <array>

namespace usher {
namespace {

// Such as helm, helm-controller, terraform-provider-helm, argocd-controller and argocd-application-controller.
bool names_release_tool(std::string_view name) {
  constexpr std::array kTools{"helm", "argocd", "kustomize-controller", "velero"};
  return std::ranges::any_of(kTools, [&](std::string_view tool) { return name.find(tool) != std::string_view::npos; });
}

}  // namespace

Release Release::read(const Value& metadata) {
  const auto mark = [&](std::string_view key) {
    const Value& annotation = metadata["annotations"][key];
    return std::string((annotation.is_set() ? annotation : metadata["labels"][key]).text());
  };
  const auto qualified = [&](std::string_view name_key, std::string_view namespace_key) {
    const std::string name = mark(name_key);
    return name.empty() ? name : mark(namespace_key) + '/' + name;
  };
  Release release{.helm = qualified("meta.helm.sh/release-name", "meta.helm.sh/release-namespace"),
                  .flux = qualified("helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace"),
                  .argo_cd = mark("argocd.argoproj.io/tracking-id"),
                  .instance = mark("app.kubernetes.io/instance")};
  if (release.flux.empty()) {
    release.flux = qualified("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace");
  }
  // A tracking id is APPLICATION:GROUP/KIND:NAMESPACE/NAME.
  release.argo_cd = release.argo_cd.substr(0, release.argo_cd.find(':'));
  if (release.argo_cd.empty()) release.argo_cd = mark("argocd.argoproj.io/instance");
  // A Helm hook has the label but not Helm's annotations, and the queue beside it may have only the annotations.
  if (release.instance.empty()) release.instance = mark("meta.helm.sh/release-name");
  if (release.instance.empty()) release.instance = release.argo_cd;

  release.marked = !release.instance.empty() || !release.flux.empty() || mark("app.kubernetes.io/managed-by") == "Helm";
  for (const std::string_view key : {"helm.sh/hook", "argocd.argoproj.io/hook", "velero.io/restore-name"}) {
    release.marked = release.marked || !mark(key).empty();
  }
  release.marked_by_helm = !release.helm.empty() || !mark("helm.sh/hook").empty();
  return release;
}

bool Release::is_being_installed_by(std::string_view field_manager, const User* user) const {
  if (!marked) return false;
  if (names_release_tool(field_manager)) return true;
  const std::string_view user_name = user == nullptr ? std::string_view() : user->name;
  const std::string_view account = user_name.substr(user_name.rfind(':') + 1);
  if (user_name.starts_with("system:serviceaccount:") && names_release_tool(account)) return true;
  // As a library, Helm goes by the name of the program that holds it.
  return marked_by_helm && !field_manager.starts_with("kubectl");
}

bool Release::is_same(const Release& other) const {
  for (const auto tool : {&Release::helm, &Release::flux, &Release::argo_cd, &Release::instance}) {
    if (!(this->*tool).empty() && !(other.*tool).empty()) return this->*tool == other.*tool;
  }
  return false;
}

}  // namespace usher
