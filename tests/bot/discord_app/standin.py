"""Enough of Discord, on loopback, for the real process: REST, the gateway, and faults on demand."""

import asyncio
import json
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

TOKEN = "MTIz.standin.not-a-real-token"
APPLICATION = 1000
BOT = {"id": str(APPLICATION), "username": "Wingover", "discriminator": "0", "avatar": None, "bot": True}
BOT_PERMISSIONS = 309237763072
_EPOCH = 1420070400000
_USER_OPTION = 6
_DEFERRED = 5
_PRIVATE, _LOADING = 64, 128
_BODY = web.RequestKey("body")


@dataclass(frozen=True)
class Channel:
    id: int
    server: int


@dataclass
class Asked:
    """An interaction, and what the bot has said to it."""

    payload: dict
    acknowledged: bool = False
    deferred: bool = False  # with a reply to come, in place of "thinking…"
    replies: list = field(default_factory=list)

    @property
    def thinking(self):
        return self.deferred and not self.replies

    @property
    def text(self):
        return "\n".join(reply["content"] for reply in self.replies)


@dataclass
class _Session:
    shard: tuple
    socket: web.WebSocketResponse
    events: list = field(default_factory=list)

    def serves(self, server):
        return (server >> 22) % self.shard[1] == self.shard[0]

    async def dispatch(self, name, data):
        self.events.append({"op": 0, "t": name, "s": len(self.events) + 1, "d": data})
        await self.send(self.events[-1])

    async def send(self, event):
        with suppress(ConnectionError):  # a resume will ask for it
            await self.socket.send_json(event)


def answer(body, status=200, **headers):
    headers = {"Content-Type": "application/json", **headers}  # discord.py wants exactly this, with no charset
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def refusal(status, code):
    return answer({"message": "refused", "code": code}, status)


def _user(number):
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None}


def _member(number):
    return {"user": _user(number), "roles": [], "flags": 0, "joined_at": None, "permissions": "0"}


class StandIn:
    """`fault(kind, request)` may give a status to fail with, "lost" (done, never answered) or "late" (done, then 502).

    `refusing` maps a channel's id to a status and code. `gate(kind, request)` is awaited before each request.
    """

    def __init__(self, servers=(2 << 22, 3 << 22)):
        self.servers = list(servers)
        self.messages = defaultdict(list)
        self.nonces, self.refusing, self.asked, self.sessions = {}, {}, {}, {}
        self.commands, self.requests = [], []
        self.application = {"bot_require_code_grant": False}
        self.fault = lambda kind, request: None
        self.logins = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
        self.gate = None
        self.gateway_refusal = None
        self.gateway_open = asyncio.Event()
        self.gateway_open.set()
        self._last_id = 0

    async def __aenter__(self):
        app = web.Application(middlewares=[self._front], client_max_size=2**25)
        app.router.add_get("/gateway", self._gateway, name="gateway")
        for method, path, handler in [
            ("GET", "/users/@me", self._me),
            ("GET", "/oauth2/applications/@me", self._application),
            ("GET", "/gateway/bot", self._where),
            ("GET", "/applications/{application}/commands", self._listed),
            ("PUT", "/applications/{application}/commands", self._sync),
            ("POST", "/interactions/{id}/{token}/callback", self._acknowledge),
            ("GET", "/webhooks/{application}/{token}/messages/@original", self._original),
            ("PATCH", "/webhooks/{application}/{token}/messages/@original", self._reply),
            ("POST", "/webhooks/{application}/{token}", self._followup),
            ("POST", "/channels/{channel}/messages", self._post),
            ("PATCH", "/channels/{channel}/messages/{message}", self._edit),
            ("GET", "/channels/{channel}/messages", self._history),
            ("POST", "/users/@me/channels", self._dm),
        ]:
            app.router.add_route(method, "/api/v10" + path, _route(handler), name=handler.__name__.strip("_"))
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def new_id(self):
        self._last_id = max(self._last_id + 1, (int(time.time() * 1000) - _EPOCH) << 22)
        return self._last_id

    def channel(self, server=0):
        return Channel(self.new_id(), self.servers[server])

    def count(self, kind, channel=None):
        return sum(each == kind and (not channel or f"/{channel.id}/" in path) for each, path, _ in self.requests)

    async def slash(self, channel, user, command, /, **options):
        root, *inner = command.split()
        declared = next(each for each in self.commands if each["name"] == root)
        if inner:
            declared = next(each for each in declared["options"] if each["name"] == inner[0])
        types = {option["name"]: option["type"] for option in declared.get("options", [])}
        people = [value for name, value in options.items() if types[name] == _USER_OPTION]
        given = [
            {"name": name, "type": types[name], "value": str(value) if types[name] == _USER_OPTION else value}
            for name, value in options.items()
        ]
        resolved = {
            "users": {each: _user(each) for each in people},
            "members": {each: _member(each) for each in people},
        }
        given = [{"name": inner[0], "type": 1, "options": given}] if inner else given
        data = {"id": "1", "name": root, "type": 1, "options": given, "resolved": resolved}
        return await self._interact(channel, user, {"type": 2, "data": data})

    async def press(self, channel, user, message, label):
        [button] = (each for row in message["components"] for each in row["components"] if each["label"] == label)
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return await self._interact(channel, user, {"type": 3, "data": data, "message": message})

    async def fill_in(self, channel, user, message, label, answer):
        """Send the form that this entry of a menu opens."""
        [entry] = (each for each in message["components"][0]["components"][0]["options"] if each["label"] == label)
        field = {"type": 18, "component": {"type": 4, "custom_id": "answer", "value": answer}}
        data = {"custom_id": entry["value"], "components": [field]}
        return await self._interact(channel, user, {"type": 5, "data": data, "message": message})

    async def repeat(self, asked):
        """Deliver the interaction, again or not. With no session for its server, nobody hears it."""
        for session in list(self.sessions.values()):
            if session.serves(int(asked.payload["guild_id"])):
                await session.dispatch("INTERACTION_CREATE", asked.payload)

    async def drop_gateway(self):
        for session in list(self.sessions.values()):
            await session.socket.close(code=4000)

    async def _interact(self, channel, user, particulars):
        number = self.new_id()
        payload = {
            "id": str(number),
            "application_id": str(APPLICATION),
            "token": f"interaction-token-{number}",
            "version": 1,
            "guild_id": str(channel.server),
            "channel": {"id": str(channel.id), "type": 0, "name": "battle", "position": 0},
            "member": _member(user),
            "app_permissions": str(BOT_PERMISSIONS),
            "attachment_size_limit": 10 * 2**20,
        }
        asked = self.asked[payload["token"]] = Asked(payload | particulars)
        await self.repeat(asked)
        return asked

    @web.middleware
    async def _front(self, request, handler):
        kind = request.match_info.route.name
        if kind in ("gateway", None):
            return await handler(request)
        if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return refusal(401, 0)
        try:
            body = await _body(request)
        except (ConnectionError, ValueError):  # the bot was killed in mid-request
            return refusal(400, 0)
        self.requests.append((kind, request.path, body))
        if self.gate:
            await self.gate(kind, request)
        fault = self.fault(kind, request)
        if fault == 429:
            return answer({"message": "slow down", "retry_after": 0.05, "global": False}, 429, Via="1.1 google")
        if isinstance(fault, int):
            return refusal(fault, 0)
        if refused := self.refusing.get(int(request.match_info.get("channel", 0))):
            return refusal(*refused)
        request[_BODY] = body
        response = await handler(request)
        if fault == "lost" and request.transport:
            request.transport.abort()
        return refusal(502, 0) if fault == "late" else response

    async def _gateway(self, request):
        await self.gateway_open.wait()
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            event = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if event["op"] == 1:
                await socket.send_json({"op": 11})
            elif event["op"] == 2 and self.gateway_refusal:
                await socket.close(code=self.gateway_refusal)
            elif event["op"] == 2:
                await self._identify(socket, tuple(event["d"]["shard"]))
            elif event["op"] == 6:
                session = self.sessions[int(event["d"]["session_id"])]
                missed, session.socket = session.events[event["d"]["seq"] :], socket
                for each in missed:
                    await session.send(each)
                await session.dispatch("RESUMED", {})
        return socket

    async def _identify(self, socket, shard):
        session = self.sessions[shard[0]] = _Session(shard, socket)
        servers = [str(server) for server in self.servers if session.serves(server)]
        ready = {"user": BOT, "session_id": str(shard[0]), "shard": shard, "resume_gateway_url": self._gateway_url}
        await session.dispatch("READY", ready | {"guilds": [{"id": each, "unavailable": True} for each in servers]})
        for server in servers:
            everyone = {"id": server, "name": "@everyone", "permissions": "0"}
            await session.dispatch("GUILD_CREATE", {"id": server, "unavailable": False, "roles": [everyone]})

    @property
    def _gateway_url(self):
        return f"ws://127.0.0.1:{self.port}/gateway"

    def _message(self, channel, body, **more):
        blank = {"attachments": [], "embeds": [], "mentions": [], "mention_roles": [], "edited_timestamp": None}
        blank |= {"type": 0, "pinned": False, "mention_everyone": False, "tts": False, "author": BOT}
        said = {"content": (body.get("content") or "").strip(), "components": body.get("components", [])}
        return blank | said | {"id": str(self.new_id()), "channel_id": str(channel), "sent": body, **more}

    def _me(self, request, body):
        return answer(BOT)

    def _application(self, request, body):
        known = {"id": BOT["id"], "name": "Wingover", "description": "", "icon": None, "verify_key": ""}
        return answer(known | {"bot_public": True, "owner": _user(1)} | self.application)

    def _where(self, request, body):
        return answer({"url": self._gateway_url, "shards": 1, "session_start_limit": self.logins})

    def _listed(self, request, body):
        return answer([each | {"id": "1", "application_id": BOT["id"]} for each in self.commands])

    def _sync(self, request, body):
        self.commands = body
        return self._listed(request, body)

    def _acknowledge(self, request, body):
        asked = self.asked[request.match_info["token"]]
        if asked.acknowledged:
            return refusal(400, 40060)
        asked.acknowledged, asked.deferred = True, body["type"] == _DEFERRED
        return answer({"interaction": {"id": asked.payload["id"], "type": asked.payload["type"]}})

    def _original(self, request, body):
        asked = self.asked[request.match_info["token"]]
        if not asked.acknowledged:
            return refusal(404, 10015)
        thinking = self._message(asked.payload["channel"]["id"], {}, flags=_PRIVATE | _LOADING)
        return answer(asked.replies[0] if asked.replies else thinking)

    def _reply(self, request, body):
        self.asked[request.match_info["token"]].replies.clear()
        return self._followup(request, body)

    def _followup(self, request, body):
        asked = self.asked[request.match_info["token"]]
        if not asked.acknowledged:
            return refusal(404, 10015)
        asked.replies.append(self._message(asked.payload["channel"]["id"], body, flags=_PRIVATE))
        return answer(asked.replies[-1])

    def _post(self, request, body):
        channel = int(request.match_info["channel"])
        if not (body.get("enforce_nonce") and body["nonce"] in self.nonces):
            self.messages[channel].append(self._message(channel, body))
            self.nonces[body["nonce"]] = self.messages[channel][-1]
        return answer(self.nonces[body["nonce"]])

    def _edit(self, request, body):
        for message in self.messages[int(request.match_info["channel"])]:
            if message["id"] == request.match_info["message"]:
                message |= {"content": body["content"].strip(), "components": body["components"]}
                return answer(message)
        return refusal(404, 10008)

    def _history(self, request, body):
        later = [
            m for m in self.messages[int(request.match_info["channel"])] if int(m["id"]) > int(request.query["after"])
        ]
        return answer(later[: int(request.query["limit"])][::-1])

    def _dm(self, request, body):
        return answer({"id": str(body["recipient_id"]), "type": 1, "recipients": [_user(body["recipient_id"])]})


async def _body(request):
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else None
    return json.loads((await request.post())["payload_json"])


def _route(handler):
    async def route(request):
        return handler(request, request[_BODY])

    return route
