"""`wingover`, aimed at the stand-in. Run with STAND_IN_PORT set, and the executable's own arguments."""

import os
import sys
from pathlib import Path


def aim_at(port):
    import discord
    import yarl

    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/assets"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    start = discord.state.ConnectionState.__init__
    discord.state.ConnectionState.__init__ = lambda self, **options: start(self, **options, guild_ready_timeout=0.05)


def fill_disk_while(flag):
    """SQLite then cannot grow its file, and fails just as it does on a full disk."""
    from sqlalchemy import Pool, event

    @event.listens_for(Pool, "checkout")
    def cap(connection, *_):
        cursor = connection.cursor()
        cursor.execute(f"PRAGMA max_page_count={1 if flag.exists() else 2**30}")
        cursor.close()


def serve_in_a_fork(folder, environment, log):
    """Imports are most of the cost of a start. So it is the child of a process that has them, and starts no worker."""
    from bot.workers import Workers

    async def here(_, function, *arguments):
        return function(*arguments)

    Workers.run = here
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    written = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in 1, 2:
        os.dup2(written, stream)
    sys.argv = ["wingover", "serve"]
    launch()


def launch():
    from bot.cli import main

    aim_at(int(os.environ["STAND_IN_PORT"]))
    if flag := os.environ.get("DISK_FULL_FLAG"):
        fill_disk_while(Path(flag))
    if seconds := os.environ.get("STUCK_SECONDS"):
        from bot.discord_app.upkeep import routines

        routines.STUCK_SECONDS = int(seconds)
    sys.exit(main())


if __name__ == "__main__":
    launch()
