"""Each limit of `usher serve` gives a clear refusal, and leaves the server serving."""

import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

from tests.commands.serving import (
    JSON_TYPE,
    ServeTest,
    ask,
    captured,
    cpu_seconds,
    encode,
    faulty_job,
    is_sanitized,
    memory_mib,
    read_response,
    request_head,
)
from tests.e2e.harness import Json, wait_until


def inflated(review: Json) -> Json:
    """To 19 MB, as an API server makes of 3 MB that it has to escape."""
    review["request"]["object"]["spec"]["template"]["spec"]["containers"][0]["args"] = ["<" * 3_170_000]
    return review


class Sizes(ServeTest):
    def test_a_review_of_19_mb_is_judged_and_its_memory_given_back(self) -> None:
        server = self.serve()
        self.assert_serves(server)
        before = memory_mib(server.process.pid)
        with closing(server.client()) as client:
            self.assertEqual(set(ask(client, inflated(captured("job-create")))), {"uid", "allowed"})
            self.assertIn("topology/multiple-modes", ask(client, inflated(faulty_job()))["status"]["message"])
            server.wait_for("usher_request_memory_bytes", 0)
            if not is_sanitized(server.process.pid):
                wait_until(lambda: memory_mib(server.process.pid) < before + 5, "the memory to be given back")

    def test_many_large_reviews_at_once_stay_within_the_memory_limit(self) -> None:
        server = self.serve("--threads=4", "--request-timeout=120")
        before = memory_mib(server.process.pid)
        body = encode(inflated(faulty_job()))

        def post(_: int) -> int:
            with closing(server.client()) as client:
                client.request("POST", "/validate", body, JSON_TYPE)
                return client.getresponse().status

        with ThreadPoolExecutor(12) as pool:
            self.assertLessEqual({200}, statuses := set(pool.map(post, range(12))))
        self.assertLessEqual(statuses, {200, 429})
        if not is_sanitized(server.process.pid):
            self.assertLess(memory_mib(server.process.pid, "VmHWM"), before + 96)

    def test_the_refusal_of_a_body_reaches_a_client_that_is_still_sending(self) -> None:
        server = self.serve("--max-body-size=1Mi", "--request-timeout=120")
        block = b" " * (1 << 20)
        bodies: list[bytes | list[bytes]] = [block * 20, [block] * 20]  # a list is sent in chunks
        for body in bodies:
            with closing(server.client()) as client:
                client.request("POST", "/validate", body, JSON_TYPE)
                response = client.getresponse()
                self.assertEqual(response.status, 413)
                self.assertIn(b"limit of 1048576 bytes", response.read())
        self.assertEqual(server.errors("body_too_large"), 2)
        self.assert_serves(server)

    def test_held_memory_turns_large_reviews_away_but_not_usual_ones(self) -> None:
        server = self.serve("--max-body-size=1Mi", "--max-request-memory=3Mi", "--request-timeout=120")
        with server.connect() as holder, server.connect() as second:
            holder.sendall(request_head(1_000_000) + b" " * 999_999)
            server.wait_for("usher_request_memory_bytes", 999_999)
            second.sendall(request_head(1_000_000) + b" " * 1_000_000)
            response, _ = read_response(second)
            self.assertEqual((response.status, response.getheader("Retry-After")), (429, "1"))
            self.assert_serves(server)
        server.wait_for("usher_request_memory_bytes", 0)

    def test_headers(self) -> None:
        with self.serve().connect() as connection:
            connection.sendall(request_head(0, "X-Padding: " + "x" * 1_000_000))
            response, text = read_response(connection)
        self.assertEqual((response.status, text), (431, "the headers are larger than the limit of 16384 bytes\n"))

    def test_nesting(self) -> None:
        server = self.serve()
        body = encode(captured("job-create")).replace(
            b'"spec":{', b'"spec":{"a":' + b"[" * 10**6 + b"]" * 10**6 + b",", 1
        )
        with server.connect() as connection:
            connection.sendall(request_head(len(body)) + body)
            self.assertRegex(read_response(connection)[1], '"allowed":true.*only its access to queues was checked')
        self.assertEqual(server.errors("json_limit"), 1)

    def test_a_review_that_would_take_long_is_judged_for_access_alone(self) -> None:
        """Each of its terms has to be held against each node."""
        nodes = [
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"n{n}", "labels": {"rank": str(n)}}}
            for n in range(5000)
        ]
        cluster, policy = self.folder / "nodes.json", self.folder / "closed.yaml"
        cluster.write_bytes(encode({"apiVersion": "v1", "kind": "List", "items": nodes}))
        policy.write_text("queues: {tree: [{name: open}, {name: vault, submit: {users: [carol]}}]}")
        server = self.serve(f"--cluster={cluster}", f"--policy={policy}")
        review = captured("job-create")
        job = review["request"]["object"]
        terms = [{"matchExpressions": [{"key": "rank", "operator": "Gt", "values": [str(n)]}]} for n in range(30_000)]
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        job["spec"]["template"]["spec"]["affinity"] = {"nodeAffinity": required}
        for queue in ("open", "vault"):
            job["metadata"]["labels"] = {"usher.internal/queue": queue}
            response = server.ask(review)
            self.assertEqual(response["allowed"], queue == "open")
            self.assertIn("only its access to queues was checked", response["warnings"][-1])
        self.assertRegex(response["status"]["message"], r"\[usher queue/forbidden\]\n  \S")
        self.assertEqual(server.errors("work_limit"), 2)

    def test_findings(self) -> None:
        review = captured("job-create")
        review["request"]["object"]["spec"]["template"]["metadata"]["labels"] = {f"bad {n}": "" for n in range(5000)}
        self.assertRegex(self.serve().ask(review)["status"]["message"], r"\nand 4980 more findings$")


class Connections(ServeTest):
    def test_more_than_1024_are_served_whatever_the_soft_limit(self) -> None:
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
        server = self.serve(wrapper=("prlimit", "--nofile=256:"))
        review = captured("job-delete")
        with ExitStack() as stack:
            for _ in range(1100):
                self.assertTrue(ask(stack.enter_context(closing(server.client())), review)["allowed"])
            self.assertEqual(server.metric("usher_open_connections"), 1100)

    def test_one_too_many_is_told_to_try_again(self) -> None:
        server = self.serve("--max-connections=1", "--threads=1", "--request-timeout=120")
        with server.connect() as busy:
            busy.sendall(request_head(2) + b"{")
            server.wait_for("usher_request_memory_bytes", 1)
            self.assertRaisesRegex(AssertionError, "429: too many connections", server.ask, faulty_job())
            self.assertEqual(server.admin("/readyz")[0], 200)
            server.wait_for("usher_open_connections", 1)
            with ExitStack() as stack:
                flood = [stack.enter_context(server.dial()) for _ in range(100)]
                self.assertEqual(flood[-1].recv(1), b"")
        server.wait_for("usher_open_connections", 0)
        self.assertFalse(server.ask(faulty_job())["allowed"])

    def test_an_idle_one_makes_room(self) -> None:
        server = self.serve("--max-connections=1", "--threads=1")
        with server.connect() as idle:

            def served() -> bool:
                with suppress(AssertionError):
                    return bool(server.ask(faulty_job()))
                return False

            wait_until(served, "the idle connection to make room")
            self.assertEqual(idle.recv(1), b"")

    def test_a_slow_client_is_cut_off_however_steadily_it_sends(self) -> None:
        server = self.serve("--request-timeout=1")
        with server.dial() as silent, server.connect() as slow, server.connect() as resting:
            slow.sendall(request_head(100_000))
            wait_until(lambda: slow.send(b" ") and server.errors("timeout"), "the timeout")
            response, text = read_response(slow)
            self.assertEqual((response.status, text), (408, "the request did not arrive within 1 s\n"))
            self.assertEqual(silent.recv(100), b"")
            resting.sendall(request_head(0))
            self.assertEqual(read_response(resting)[0].status, 400)

    def test_a_client_that_never_reads_is_cut_off(self) -> None:
        server = self.serve("--request-timeout=1")
        with server.connect() as deaf, self.assertRaises(OSError) as caught:
            for _ in range(100_000):
                deaf.sendall(f"GET /{'x' * 100} HTTP/1.1\r\n\r\n".encode() * 100)
        self.assertNotIsInstance(caught.exception, TimeoutError)

    def test_an_idle_one_is_closed(self) -> None:
        with self.serve("--idle-timeout=0.2").connect() as idle:
            self.assertEqual(idle.recv(1), b"")

    def test_running_out_of_descriptors_neither_spins_nor_kills(self) -> None:
        server = self.serve("--threads=1", wrapper=("prlimit", "--nofile=48:48"))
        with closing(server.client()) as client, ExitStack() as stack:
            ask(client, faulty_job())
            for _ in range(60):
                stack.enter_context(server.dial())
            wait_until(lambda: any(entry["reason"] == "accept" for entry in server.log("error")), "accept to fail")
            before = cpu_seconds(server.process.pid)
            time.sleep(1)
            self.assertLess(cpu_seconds(server.process.pid) - before, 0.2)
            self.assertFalse(ask(client, faulty_job())["allowed"])
        self.assert_serves(server)
