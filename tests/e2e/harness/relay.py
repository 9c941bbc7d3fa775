"""A relay in front of the API server, whose watches can be made to go silent as on a broken network."""

import select
import socket
import threading
from typing import Self


class Relay:
    def __init__(self, target_port: int) -> None:
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._listener.getsockname()[1]
        self._generation = 0
        self._silence_new = False

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def silence(self, new_connections_too: bool = False) -> None:
        """The connections that are open now stay open, and carry nothing more."""
        self._generation += 1
        self._silence_new = new_connections_too

    def _accept(self) -> None:
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            born = -1 if self._silence_new else self._generation
            threading.Thread(target=self._carry, args=(client, born), daemon=True).start()

    def _carry(self, client: socket.socket, born: int) -> None:
        with client, socket.create_connection(self._target) as server:
            try:
                while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                    if born == self._generation:
                        (server if source is client else client).sendall(data)
            except OSError:
                return
