"""A real MCP server on loopback."""

import socket
import threading
from contextlib import contextmanager

import uvicorn


@contextmanager
def serving(mcp):
    """Gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(mcp.streamable_http_app(), log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join(10)
