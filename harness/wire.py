"""A stand-in for a phone's link: it counts bytes, limits their rate, and can be cut."""

import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit


@dataclass
class Wire:
    """`sent` and `received` are the browser's, headers included."""

    url: str = ""
    bytes_per_second: float | None = None
    cut_at: int | None = None  # The link dies when `sent` gets here, until this is cleared.
    sent: int = 0
    received: int = 0
    _turn: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_cut(self) -> bool:
        return self.cut_at is not None and self.sent >= self.cut_at

    def carry(self, source: socket.socket, sink: socket.socket, is_upward: bool) -> None:
        with suppress(OSError):
            while (
                block := source.recv(16_384 if self.bytes_per_second else 2**18)
            ) and not self.is_cut:
                if is_upward:
                    with self._turn:
                        time.sleep(len(block) / (self.bytes_per_second or float("inf")))
                        self.sent += len(block)
                else:
                    self.received += len(block)
                sink.sendall(block)
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@contextmanager
def wire_to(server_url: str, **settings: Any) -> Iterator[Wire]:
    wire, port = Wire(**settings), urlsplit(server_url).port

    class Connection(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", port)) as far:
                for end in (far, self.request):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                back = (far, self.request, False)
                threading.Thread(target=wire.carry, args=back, daemon=True).start()
                wire.carry(self.request, far, True)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Connection) as listener:
        listener.daemon_threads, listener.block_on_close = True, False
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        wire.url = f"http://127.0.0.1:{listener.server_address[1]}"
        try:
            yield wire
        finally:
            listener.shutdown()
