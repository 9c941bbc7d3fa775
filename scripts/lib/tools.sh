# shellcheck shell=bash
# Finds or fetches the Kubernetes tools. What is fetched goes to .tools, which needs no root.

tools=$PWD/.tools
PATH=$tools/bin:$PATH

kubernetes_version=1.34.3
helm_version=3.18.4
# Of kubernetes-server-linux-ARCH.tar.gz, from Kubernetes' CHANGELOG-1.34.md.
declare -A kubernetes_sha512=(
  [amd64]=6dacc62cf3def4873c680bd308fa88eb0ee857e4ca4e19723921172f7e6d4f7f774ea7742d59fa051807856896affb4fe86e55fc2612e2c3f729e5e10cde3200
  [arm64]=788e89509219b22e08ec436bc4ba39ccf47237b78253bdb26b1d2287c22d2edabacb8f2102d657fd259e3c7d2d2b671ba33ca60383beabd480873bcc30773d7b
)
# Of helm-VERSION-linux-ARCH.tar.gz, as Kubespray pins them.
declare -A helm_sha256=(
  [amd64]=f8180838c23d7c7d797b208861fecb591d9ce1690d8704ed1e4cb8e2add966c1
  [arm64]=c0a45e67eef0c7416a8a8c9e9d5d2d30d70e4f4d3f7bea5de28241fffa8f3b89
)

# Prints 134 for a command that prints v1.34.3, and 0 for one that does not run.
version_of() {
  if [[ $("$@" 2>/dev/null) =~ v([0-9]+)\.([0-9]+) ]]; then
    echo $((BASH_REMATCH[1] * 100 + BASH_REMATCH[2]))
  else
    echo 0
  fi
}

# Kubernetes supports its parts only within one minor version of the API server.
kubernetes_is_usable() {
  local server other
  server=$(version_of kube-apiserver --version)
  ((server >= 130)) || return 1
  for other in "$(version_of kubectl version --client)" "$(version_of kube-controller-manager --version)" \
    "$(version_of kube-scheduler --version)"; do
    ((other >= server - 1 && other <= server + 1)) || return 1
  done
}

architecture() {
  case $(uname -sm) in
    "Linux x86_64") echo amd64 ;;
    "Linux aarch64") echo arm64 ;;
    *) die "no pinned release for $(uname -sm): put kube-{apiserver,controller-manager,scheduler}, kubectl and helm on PATH" ;;
  esac
}

link_tools() {
  mkdir -p "$tools/bin"
  ln -sf "$@" "$tools/bin"
  hash -r
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  command -v micromamba >/dev/null || return 1
  say "installing ${*:2} from conda-forge"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# from_release FOLDER URL CHECKSUM_PROGRAM CHECKSUM MEMBER...
from_release() {
  local folder=$1 url=$2 archive=$1/download
  say "downloading $url"
  mkdir -p "$folder/bin"
  curl --fail --location --retry 3 --progress-bar --output "$archive" "$url" ||
    die "cannot download $url: put its programs on PATH, or install micromamba"
  "$3" --check --status <<<"$4  $archive" || die "$url does not have the pinned checksum"
  tar -xzf "$archive" -C "$folder/bin" --no-same-owner --transform 's|.*/||' "${@:5}"
  rm "$archive"
}

# from_debian PROGRAM PACKAGE... unpacks the first package that exists. Installing it would start a service.
from_debian() {
  local program=$1 folder=$tools/$1 package
  command -v "$program" >/dev/null && return
  command -v apt-get >/dev/null || die "put $program on PATH"
  say "unpacking $program from its Debian package"
  mkdir -p "$folder"
  for _ in "with the lists at hand" "with new lists"; do
    for package in "${@:2}"; do
      if (cd "$folder" && apt-get download -qq "$package" 2>/dev/null); then
        dpkg-deb --extract "$folder/$package"_*.deb "$folder"
        rm "$folder/$package"_*.deb
        link_tools "$folder/usr/bin/$program"
        return
      fi
    done
    as_root apt-get update -qq
  done
  die "cannot download ${*: -1}: put $program on PATH"
}

provide_helm() {
  (($(version_of helm version --short) >= 314)) && return
  local arch
  if ! from_conda_forge "$tools/helm" 'kubernetes-helm>=3.14,<5'; then
    arch=$(architecture)
    from_release "$tools/helm" "https://get.helm.sh/helm-v$helm_version-linux-$arch.tar.gz" \
      sha256sum "${helm_sha256[$arch]}" "linux-$arch/helm"
  fi
  link_tools "$tools/helm/bin/helm"
}

provide_kubernetes() {
  kubernetes_is_usable && return
  local arch programs=(kube-apiserver kube-controller-manager kube-scheduler kubectl)
  if ! from_conda_forge "$tools/kubernetes" kubernetes-{server,client}="${kubernetes_version%.*}"; then
    arch=$(architecture)
    from_release "$tools/kubernetes" "https://dl.k8s.io/v$kubernetes_version/kubernetes-server-linux-$arch.tar.gz" \
      sha512sum "${kubernetes_sha512[$arch]}" "${programs[@]/#/kubernetes/server/bin/}"
  fi
  link_tools "${programs[@]/#/$tools/kubernetes/bin/}"
}

provide_cluster_tools() {
  install_packages cluster
  from_debian etcd etcd-server
  provide_kubernetes
  provide_helm
}

provide_test_tools() {
  install_packages build cluster test
  provide_cluster_tools
  from_debian promtool promtool prometheus
}
