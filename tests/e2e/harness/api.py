"""Plain requests to the API server, for where starting kubectl would cost too much."""

import http.client
import json
import ssl
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# May do anything. Its prefix keeps it from being anyone's %primary_group.
TRUSTED_GROUP = "system:trusted"


@dataclass(frozen=True)
class User:
    """Someone to act as. RBAC lets them do anything, so that only admission can refuse."""

    name: str
    groups: tuple[str, ...] = ()

    def kubectl_flags(self) -> list[str]:
        return [f"--as={self.name}", *(f"--as-group={group}" for group in (*self.groups, TRUSTED_GROUP))]


class Api:
    """One kept-alive connection, as the administrator. Each thread needs its own."""

    def __init__(self, port: int, ca: Path, token: str) -> None:
        context = ssl.create_default_context(cafile=ca)
        self._connection = http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=60)
        self._token = token
        self._last_used = time.monotonic()

    def request(self, method: str, path: str, body: Json | None = None) -> tuple[int, Any]:
        """The status and the body, decoded if it is JSON. A PATCH is a merge patch."""
        media_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": media_type}
        # The API server ends a connection that has been idle for 90 s.
        if time.monotonic() - self._last_used > 60:
            self.close()
        self._last_used = time.monotonic()
        try:
            self._connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = self._connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException):
            self.close()
            raise
        return response.status, json.loads(text) if response.getheader("Content-Type") == "application/json" else text

    def expect(self, method: str, path: str, body: Json | None = None) -> Any:
        """The body of a request that has to succeed."""
        status, answer = self.request(method, path, body)
        assert status < 300, f"{method} {path} gave {status}: {answer}"
        return answer

    def close(self) -> None:
        self._connection.close()
