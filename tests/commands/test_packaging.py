"""The packages and the integrations, each through its real tool."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

import yaml

from tests.e2e.harness import ROOT, USHER, Result, run

EXAMPLES = ROOT / "examples"


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = {"HOME": str(self.folder), "PATH": f"{USHER.parent}:{os.environ['PATH']}"}
        self.env |= {f"XDG_{name}_HOME": str(self.folder / name) for name in ("CACHE", "CONFIG", "DATA")}


class Packages(ScratchTest):
    def test_an_installed_usher_is_a_kubectl_plugin_with_completions_and_schema(self) -> None:
        run("cmake", "--install", USHER.parent, "--prefix", self.folder)
        env = self.env | {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        result = run("kubectl", "usher", "check", EXAMPLES / "broken.yaml", env=env, check=False)
        self.assertIn("structure/syntax", result.stdout)
        completed = run("kubectl", "__complete", "usher", "explain", "queue/amb", env=env)
        self.assertEqual(completed.stdout, "queue/ambiguous\n:4\n")
        for name in (
            "bash-completion/completions/usher",
            "fish/vendor_completions.d/usher.fish",
            "zsh/site-functions/_usher",
            "usher/policy.schema.json",
        ):
            self.assertIn("usher", (self.folder / "share" / name).read_text())

    def test_the_debian_package_depends_on_the_libraries_that_usher_loads(self) -> None:
        run("cpack", "--config", USHER.parent / "CPackConfig.cmake", "-G", "DEB", "-B", self.folder)
        (package,) = self.folder.glob("usher_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends").stdout
        for library in ("libssl3", "libsimdjson", "libprometheus-cpp-core"):
            self.assertIn(library, depends)
        self.assertIn("./usr/bin/kubectl-usher -> usher", run("dpkg-deb", "--contents", package).stdout)


class PostRenderer(ScratchTest):
    def render(self, example: str, *flags: str) -> Result:
        chart = self.folder / "chart"
        (chart / "templates").mkdir(parents=True, exist_ok=True)
        (chart / "Chart.yaml").write_text("{apiVersion: v2, name: sample, version: 1.0.0}")
        shutil.copy(EXAMPLES / example, chart / "templates/job.yaml")
        return run("helm", "template", chart, *flags, env=self.env, check=False)

    def test_it_passes_sound_manifests_on_and_stops_faulty_ones(self) -> None:
        plugin = ROOT / "packaging/helm-plugin"
        if run("helm", "version", "--short").stdout.startswith("v3."):
            renderer = str(plugin / "post-renderer")
        else:
            run("helm", "plugin", "install", plugin, env=self.env)
            renderer = "usher"
        flags = (f"--post-renderer={renderer}", f"--post-renderer-args=--policy={EXAMPLES}/policy.yaml")
        self.assertEqual(
            list(yaml.safe_load_all(self.render("allowed.yaml", *flags).stdout)),
            list(yaml.safe_load_all(self.render("allowed.yaml").stdout)),
        )
        refused = self.render("denied-queue.yaml", *flags)
        self.assertEqual((refused.returncode, refused.stdout), (1, ""))
        self.assertIn("[queue/", refused.stderr)


class PreCommit(ScratchTest):
    def repository(self, name: str, files: dict[str, Path]) -> Path:
        folder = self.folder / name
        for path, source in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, folder / path)
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
        for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Start")):
            run("git", "-C", folder, *command, env=self.env)
        return folder

    def test_check_stops_a_broken_file_and_fix_repairs_it(self) -> None:
        hooks = self.repository("hooks", {".pre-commit-hooks.yaml": ROOT / ".pre-commit-hooks.yaml"})
        files = dict.fromkeys(("train.yaml", "chart/templates/job.yaml"), EXAMPLES / "broken.yaml")
        project = self.repository("project", files | {"chart/Chart.yaml": ROOT / "charts/usher/Chart.yaml"})

        def hook(name: str) -> Result:
            return run("env", "-C", project, "pre-commit", "try-repo", hooks, name, "-a", env=self.env, check=False)

        refused = hook("usher-check")
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stdout, r"train.yaml:\d+:\d+: error: ")
        self.assertIn("files were modified by this hook", hook("usher-fix").stdout)
        self.assertEqual(run("git", "-C", project, "diff", "--name-only").stdout, "train.yaml\n")
        self.assertEqual(hook("usher-check").returncode, 0)
