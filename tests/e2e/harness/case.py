"""The base of end-to-end tests."""

import atexit
import functools
import unittest
from typing import ClassVar

from tests.e2e.harness.api import Json
from tests.e2e.harness.cluster import Cluster
from tests.e2e.harness.release import Release


@functools.cache
def _start_cluster(default_admission: bool) -> Cluster:
    cluster = Cluster(default_admission=default_admission)
    atexit.register(cluster.stop)
    return cluster.__enter__()


def shared_cluster(default_admission: bool = False) -> Cluster:
    """One of each sort for the whole run, since starting a cluster takes longer than most tests."""
    return _start_cluster(default_admission)


class ClusterTest(unittest.TestCase):
    """Each class gets the shared cluster, the namespace ml and a release of its own, and leaves no object behind.

    A test that stops the API server or deletes a CRD has to bring it back.
    """

    # The chart's values, the policy among them. None installs no release.
    values: ClassVar[Json | None] = {}
    # Whether the API server runs all of its default admission plugins. Then make nodes with cluster.create_node().
    default_admission: ClassVar[bool] = False
    cluster: ClassVar[Cluster]
    release: ClassVar[Release]
    maxDiff = None

    @classmethod
    def prepare(cls) -> None:
        """Override this to create what has to exist before usher does."""

    @classmethod
    def setUpClass(cls) -> None:
        cls.cluster = shared_cluster(cls.default_admission)
        cls.addClassCleanup(cls.cluster.reset)
        cls.cluster.create_namespace("ml")
        cls.prepare()
        if cls.values is not None:
            # Failing open would let a test that expects admission pass without usher.
            strict = {"failurePolicy": "Fail"}
            webhooks = {"timeoutSeconds": 30, "mutating": strict, "validating": strict} | cls.values.get("webhooks", {})
            cls.release = cls.enterClassContext(Release(cls.cluster, cls.values | {"webhooks": webhooks}))
