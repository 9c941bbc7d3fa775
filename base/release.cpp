#include "base/release.h"

namespace usher {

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
  return release;
}

bool Release::is_same(const Release& other) const {
  for (const auto tool : {&Release::helm, &Release::flux, &Release::argo_cd, &Release::instance}) {
    if (!(this->*tool).empty() && !(other.*tool).empty()) return this->*tool == other.*tool;
  }
  return false;
}

}  // namespace usher
