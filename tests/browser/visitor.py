"""A visitor without a browser: it speaks Streamlit's protocol, and polls when and as a browser would."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode, urlsplit

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.browser.server import OWNER, ROOM

PATIENCE_S = 90
ENDS = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
FAULTS = ("Something went wrong", "Traceback")


def join(address):
    """Opens the class's link as a new browser, and returns the cookie. A private server gives none."""
    link = urlsplit(ROOM.invitation(address).link)
    with closing(HTTPConnection(link.netloc)) as connection:
        connection.request("GET", f"{link.path}?{link.query}")
        return connection.getresponse().getheader("set-cookie", "").partition(";")[0]


@asynccontextmanager
async def visiting(address, owner=OWNER, cookie=None):
    """A new browser that joins, with that owner's cookie or none. With a visitor's `cookie`, its next tab."""
    if cookie is None:
        cookie = await asyncio.to_thread(join, address) + ("; " + "=".join(owner.cookie) if owner else "")
    stream = address.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(
        stream,
        subprotocols=["streamlit"],
        origin=address,
        max_size=None,
        proxy=None,
        additional_headers={"Cookie": cookie},
    ) as socket:
        visitor = Visitor(socket, cookie)
        listener = asyncio.create_task(visitor.listen())
        try:
            yield visitor
        finally:
            visitor.stop_polling()
            if not listener.cancel():
                listener.result()  # its fault is the cause of any timeout


def in_own_thread(coroutine):
    """Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def visit_page(address, owner, page="", **query):
    async def look():
        async with visiting(address, owner) as visitor:
            await visitor.open(page, **query)
            return visitor

    return in_own_thread(look())


class Visitor:
    def __init__(self, socket, cookie):
        self.socket, self.cookie = socket, cookie
        self.elements = {}  # the page as it stands, by place
        self.received = bytearray()  # all that the server ever sent
        self.errors = []  # all that were ever shown
        self.patience = PATIENCE_S
        self._fragments = {}  # by widget; using one reruns only its fragment
        self._page, self._query, self._kept, self._polls = "", "", {}, {}
        self._page_hash, self._settled = "", asyncio.Event()

    async def open(self, page="", **query):
        self._page_hash = self._page_hash if page == self._page else ""
        self._page, self._query = page, urlencode(query, doseq=True)
        await self._run(self._rerun())

    async def type(self, text):
        """Into the page's first text box."""
        await self._use(self.all("text_input")[0], string_value=text)

    async def press(self, label):
        await self._use(next(each for each in self.all("button") if each.label == label), trigger_value=True)

    async def link(self, first, second):
        """Two words of the page's first diagram."""
        diagram = next(each for each in self.all("bidi_component") if each.component_name == "diagram")
        event = json.dumps([{"event": "link", "value": [first, second]}])
        await self._use(diagram, id=_make_trigger_id(diagram.id, "events"), json_trigger_value=event)

    def all(self, kind):
        return [getattr(each, kind) for each in self.elements.values() if each.HasField(kind)]

    @property
    def settings(self):
        """The URL's query, as the server last wrote it."""
        return parse_qs(self._query)

    def shows(self, text):
        return any(text.encode() in each.SerializeToString() for each in self.elements.values())

    def stop_polling(self):
        while self._polls:
            self._polls.popitem()[1].cancel()

    async def listen(self):
        async for data in self.socket:
            self.received += data
            message = ForwardMsg.FromString(data)
            place = tuple(message.metadata.delta_path)
            if message.metadata.cacheable:
                self._kept[message.hash] = message
            self._take(self._kept[message.ref_hash] if message.ref_hash else message, place)

    def _take(self, message, place):
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.elements = {}
                self.stop_polling()
            case "delta" if message.delta.HasField("new_element"):
                element = self.elements[place] = message.delta.new_element
                widget = getattr(element, element.WhichOneof("type"))
                self._fragments[getattr(widget, "id", "")] = message.delta.fragment_id
                if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                    shown = element.alert.body or f"Traceback: {element.exception.type}"
                    self.errors.append(shown.replace("\\", "").replace("\u2060", ""))
            case "navigation":
                self._page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun" if (asked := message.auto_rerun).fragment_id not in self._polls:
                self._polls[asked.fragment_id] = asyncio.create_task(self._poll(asked))
            case "script_finished" if message.script_finished in ENDS:
                if not self._polls:
                    self._settled.set()

    async def _poll(self, asked):
        while True:
            await asyncio.sleep(asked.interval)
            await self.socket.send(
                self._rerun(fragment_id=asked.fragment_id, is_auto_rerun=True).SerializeToString()
            )

    def _rerun(self, **more):
        state = {
            "page_name": self._page,
            "page_script_hash": self._page_hash,
            "query_string": self._query,
            "cached_message_hashes": list(self._kept),
        }
        return BackMsg(rerun_script=state | more)

    async def _use(self, element, **state):
        await self._run(
            self._rerun(
                widget_states={"widgets": [{"id": element.id} | state]},
                fragment_id=self._fragments[element.id],
            )
        )

    async def _run(self, message):
        """Until the page is drawn and awaits no job."""
        self._settled.clear()
        await self.socket.send(message.SerializeToString())
        await asyncio.wait_for(self._settled.wait(), self.patience)
