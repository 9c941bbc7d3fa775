"""The row about `usher lsp`."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench.command_line import timed
from bench.setting import Setting
from bench.table import Row, Target
from tests.e2e.harness import ROOT, USHER, Json

LINES = 500


class Editor:
    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self._to, self._from = server.stdin, server.stdout

    def exchange(self, method: str, params: Json, **more: int) -> tuple[float, Json]:
        """The server's next message, and the seconds until it had come."""
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        message = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        start = time.perf_counter()
        self._to.write(message)
        self._to.flush()
        answer = self._from.read(int(self._from.readline().split(b":")[1]) + len(b"\r\n"))
        return time.perf_counter() - start, json.loads(answer)


def keystroke(setting: Setting) -> Iterator[Row]:
    folder = Path(tempfile.mkdtemp(dir=setting.folder))
    examples = ROOT / "examples"
    (folder / ".usher.yaml").write_text(f"policy: {examples}/policy.yaml\ncluster: {examples}/cluster.yaml\n")
    text = (examples / "denied-topology.yaml").read_text()
    while text.count("\n") < LINES:
        text += "---\n" + (examples / "allowed.yaml").read_text()
    file, empty = folder / "jobs.yaml", folder / "empty.yaml"
    file.write_text(text)
    empty.touch()
    findings = json.loads(timed(USHER, "check", "--format=json", file).output)["findings"]
    assert findings, "the file has no fault to show"

    turns: list[tuple[float, float, float]] = []
    with subprocess.Popen([USHER, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        editor = Editor(server)
        editor.exchange("initialize", {"capabilities": {}}, id=1)
        editor.exchange("textDocument/didOpen", {"textDocument": {"uri": file.as_uri(), "version": 0, "text": text}})
        end = {"line": text.count("\n"), "character": 0}
        for version in range(1, 100 * setting.rounds):
            change = {"range": {"start": end, "end": end}, "text": "#"}
            params = {"textDocument": {"uri": file.as_uri(), "version": version}, "contentChanges": [change]}
            seconds, answer = editor.exchange("textDocument/didChange", params)
            assert (answer["params"]["version"], len(answer["params"]["diagnostics"])) == (version, len(findings))
            turns.append((seconds, timed(USHER, "check", file).seconds, timed(USHER, "check", empty).seconds))
    key = statistics.median(turn[0] for turn in turns)
    check = statistics.median(whole - start_up for _, whole, start_up in turns)
    measured = f"{key * 1e3:.2f} ms, a check less its start-up {check * 1e3:.2f} ms"
    yield Row(f"usher lsp, a keystroke in {LINES} lines", measured, key / check, Target(2, 1.5, "× a check"))
