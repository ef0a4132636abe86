"""HTTPS in front of a local server, with a certificate that is made for the test."""

import asyncio
import ssl
import threading
from contextlib import contextmanager, suppress

import trustme


@contextmanager
def https_proxy(port_behind):
    """Gives its address. `port_behind` is asked at each connection, since the server must know the address to start."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    async def pass_on(reader, writer):
        with suppress(OSError):
            while chunk := await reader.read(65536):
                writer.write(chunk)
                await writer.drain()
        writer.close()

    async def connected(from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port_behind())
        await asyncio.gather(pass_on(from_browser, to_server), pass_on(from_server, to_browser))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(
        asyncio.start_server(connected, "127.0.0.1", 0, ssl=context), loop
    ).result()
    try:
        yield f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        loop.call_soon_threadsafe(server.close)
