"""What scripts/demo shows, once everything is installed and built."""

import os
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.e2e.harness import ROOT, USHER, Cluster, Release, run

FAMILIES = ("structure", "label", "topology", "queue")


def heading(text: str) -> None:
    print(f"\n# {text}", flush=True)


def show(cluster: Cluster, command: str, status: int, expected: str) -> None:
    """Runs a command as the reader would, and ends the demo if it does not do what the heading said."""
    program, *args = command.split()
    result = run(USHER if program == "usher" else program, *args, env=cluster.env, check=False)
    output = (result.stderr + result.stdout).rstrip()
    print(f"$ {command}\n{output}", flush=True)
    if result.returncode != status or expected not in output:
        sys.exit(f"demo: expected exit status {status} and {expected!r}")


def install_examples(cluster: Cluster) -> Release:
    """Applies examples/cluster.yaml, and gives the release that goes with it."""
    cluster.create_namespace("ml")
    cluster.kubectl("apply", "-f", "examples/cluster.yaml")
    return Release(cluster, {"policy": (ROOT / "examples/policy.yaml").read_text()})


@contextmanager
def demo() -> Iterator[Cluster]:
    heading("Starting etcd and kube-apiserver on loopback")
    with Cluster() as cluster:
        print(
            "# Installing charts/usher with examples/policy.yaml, and running usher as its Deployment says", flush=True
        )
        with install_examples(cluster):
            heading("A pod that no node can hold, with a remedy that usher has tried")
            show(cluster, "kubectl apply -f examples/too-large.yaml", 0, 'write nvidia.com/gpu: "8"')
            show(cluster, "usher why job/finetune -n ml", 1, "the largest node has 8")
            heading("What would run")
            show(cluster, "usher fit -n ml", 0, "8 nvidia.com/gpu")
            heading("Allowed")
            show(cluster, "kubectl apply -f examples/allowed.yaml", 0, "created")
            heading("Patched")
            show(cluster, "kubectl apply -f examples/patched.yaml", 0, "Warning: ")
            columns = r"QUEUE:.metadata.annotations.usher\.internal/queue-path,SELECTOR:..nodeSelector"
            show(cluster, f"kubectl get -f examples/patched.yaml -o custom-columns={columns}", 0, "root.")
            for family in FAMILIES:
                heading(f"Denied: {family}")
                show(cluster, f"kubectl apply -f examples/denied-{family}.yaml", 1, f"[usher {family}/")
            heading("Broken YAML never reaches a webhook, so usher also checks files")
            show(cluster, "usher check examples/broken.yaml", 1, "[structure/syntax]")
            yield cluster


def keep() -> int:
    """Runs the demo in a child that holds the cluster until it is told to stop, and returns when the show is over."""
    reader, writer = os.pipe()
    if child := os.fork():
        os.close(writer)
        return 0 if os.read(reader, 1) else os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with demo() as cluster:
        heading("The cluster is still up. To use it:")
        kubectl = Path(shutil.which("kubectl") or "").parent
        print(f"export KUBECONFIG={cluster.kubeconfig} PATH={USHER.parent}:{kubectl}:$PATH")
        print(f"# To stop it and remove its files:\nkill {os.getpid()}", flush=True)
        os.setsid()
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream.fileno())
        os.write(writer, b"!")
        signal.pause()
    return 0


def main() -> int:
    if "--keep" in sys.argv:
        return keep()
    with demo():
        heading("Cleaning up. With --keep, the cluster stays up to play with")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
