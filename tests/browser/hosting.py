"""A plain file host on loopback, which serves a folder under a path prefix."""

from __future__ import annotations

import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PREFIX = "/some%20one/gpu-course/"


class Host:
    """Each has a port of its own, so a browser gives its pages empty storage."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.requested: list[str] = []
        # Files to send in place of the site's, by their paths. None answers 503.
        self.replaced: dict[str, bytes | None] = {}
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def do_GET(self) -> None:
                host.requested.append(self.path)
                name = self.path.removeprefix(PREFIX).partition("?")[0]
                if not self.path.startswith(PREFIX):
                    self.send_error(404)
                elif name not in host.replaced:
                    self.path = "/" + name
                    super().do_GET()
                elif (contents := host.replaced[name]) is None:
                    self.send_error(503)
                else:
                    self.send_response(200)
                    self.end_headers()
                    self.wfile.write(contents)

            def log_message(self, *_: Any, **__: Any) -> None:
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

            def finish_request(self, request: Any, client: Any) -> None:
                Handler(request, client, self, directory=str(folder))

        self._server = Server(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        self.root = f"http://127.0.0.1:{self._server.server_port}{PREFIX}"

    def downloads(self) -> list[str]:
        """The requests for the compiler and the other tools."""
        return [path for path in self.requested if "/runnable/tools/" in path]

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()
