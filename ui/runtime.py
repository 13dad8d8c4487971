"""What all visitors of one server share."""

import threading
import uuid
from functools import cache, partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.jobs.job import Job, Lane, Priority
from engine.jobs.worker import Worker
from engine.models.families.recipe import split_variant, varied
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.paths import library_folder
from engine.scoring.service import ScoreService
from ui.server.addresses import students_addresses
from ui.server.admission import Admission
from ui.server.library import ClassroomLibraries, DiskLibrary, Library, named_file
from ui.server.owner import find_owner
from ui.server.policy import Policy, policy_for
from ui.server.room import Invitation, Room
from ui.server.uploads import uploaded_model
from ui.server.warm_up import load_models

WARM_UP_DELAY_S = 1.5  # lets the browser finish drawing the first page
_classroom = ClassroomLibraries()
_disk_library = cache(DiskLibrary)
owner = cache(find_owner)


@cache
def server_policy() -> Policy:
    return policy_for(st.get_option("server.address"))


@cache
def room() -> Room:
    return Room(owner())


def invitation() -> Invitation:
    """How students get in. It is for the owner to show."""
    host, port = st.get_option("server.address"), st.get_option("server.port")
    return room().invitation(students_addresses(server_policy().public_url, host, port)[0])


def policy() -> Policy:
    """This visitor's rights. Outside a page's run nobody is known, so a classroom gives a student's."""
    rules = server_policy()
    is_teacher = (
        rules.classroom
        and get_script_run_ctx(suppress_warning=True)
        and owner().has_cookie(st.context.cookies)
    )
    return rules.for_owner() if is_teacher else rules


def admission() -> Admission:
    return _admission().under(policy())


@st.cache_resource(show_spinner=False)
def _admission() -> Admission:
    return Admission(server_policy())


def service() -> ScoreService:
    """Pages may call `lookup`, `unfinished` and `skip_reason`. All that computes goes through `submit`."""
    return _admission().service


def submit(job: Job) -> Job:
    """The one way to start work, or to join an equal job. `ui.follow` shows it."""
    return admission().submit(job, tab())


def worker(lane: Lane = Lane.MODELS) -> Worker:
    return _admission().workers[lane]


def visitor() -> str:
    """The same in all tabs of a browser, and after a reload. All the owner's browsers are one visitor."""
    return "owner" if policy().has_one_user else room().browser(st.context.cookies)


def tab() -> str:
    """What a worker knows a page by, as `VISITOR/TAB`."""
    return f"{visitor()}/{st.session_state.setdefault('_tab', uuid.uuid4().hex)}"


def library() -> Library:
    """This visitor's uploads. In a classroom a cookie tells whose they are, so no link can pass them on."""
    if policy().has_one_user:
        return _disk_library(library_folder())
    return _classroom.of(visitor())


def open_model(name: str) -> ModelSpec:
    """The one way from a visitor's model name to a model."""
    policy().check_model(name)
    plain, suffix = split_variant(name)
    if suffix:
        return varied(open_model(plain), suffix)
    return uploaded_model(library(), name) if named_file(name) else resolve_model(name)


@st.cache_resource(show_spinner=False)
def warm_up() -> None:
    job = Job(load_models, partial(load_models, server_policy(), service()), Priority.CORPUS)
    timer = threading.Timer(WARM_UP_DELAY_S, worker().submit, (job, "server"))
    timer.daemon = True
    timer.start()
