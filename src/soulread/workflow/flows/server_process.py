"""`python server_process.py HOST PORT` is Prefect's server, changed where it has no setting."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any


def _take_turns_writing() -> None:
    """Prefect begins most transactions as readers, and SQLite refuses such a one at once, whatever its busy
    timeout, if another has written since. One that begins as a writer waits its turn."""
    from prefect.server.database import provide_database_interface
    from prefect.server.database.configurations import AioSqliteConfiguration
    from prefect.server.database.dependencies import set_database_config

    class WritersWait(AioSqliteConfiguration):
        @asynccontextmanager
        async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncIterator[Any]:
            async with super().begin_transaction(session, with_for_update=True) as transaction:
                yield transaction

    usual = provide_database_interface().database_config
    if isinstance(usual, AioSqliteConfiguration):
        set_database_config(WritersWait(usual.connection_url))


def _skip_chores() -> None:
    """Its worker for chores, such as clearing old events, takes 2% of a core to wait for one."""
    from prefect.server.api import server

    vars(server).update(background_worker=lambda *_, **__: nullcontext())


def main(host: str, port: int) -> None:
    # Starting makes millions of objects that stay, and the collector would walk them again and again.
    gc.set_threshold(100_000)
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    _take_turns_writing()
    settings = get_current_settings().server
    if not settings.ui.enabled:  # It serves a single run, whose stages want every core.
        _skip_chores()
    uvicorn.run(
        create_app(final=True),
        host=host,
        port=port,
        timeout_keep_alive=settings.api.keepalive_timeout,
        log_level=settings.logging_level.lower(),
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
