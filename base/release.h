#pragma once

#include <string>
#include <string_view>

#include "base/user.h"
#include "base/value.h"

namespace usher {

// What the marks of Helm, Flux, Argo CD or Velero say about the release that an object is part of.
// Anyone can write a mark, so it must never grant access.
struct Release {
  // Each is empty where the object does not bear that tool's mark.
  std::string helm;
  std::string flux;
  std::string argo_cd;
  std::string instance;  // the label app.kubernetes.io/instance, which is Argo CD 2's mark, or else the release's name
  bool marked = false;   // also by a mark that names no release
  bool marked_by_helm = false;  // as it installs; `helm template` prints no such mark but a hook's

  // The labels and annotations that read() looks at, with spaces between.
  static constexpr std::string_view kKeys =
      "meta.helm.sh/release-name meta.helm.sh/release-namespace helm.toolkit.fluxcd.io/name "
      "helm.toolkit.fluxcd.io/namespace kustomize.toolkit.fluxcd.io/name kustomize.toolkit.fluxcd.io/namespace "
      "argocd.argoproj.io/tracking-id argocd.argoproj.io/instance app.kubernetes.io/instance";

  static Release read(const Value& metadata);
  // Whether a request for the object comes from the tool that installs it, and not from someone who copied its marks.
  // `user` may be null.
  bool is_being_installed_by(std::string_view field_manager, const User* user) const;
  // The most exact mark that both bear decides.
  bool is_same(const Release& other) const;
};

}  // namespace usher
