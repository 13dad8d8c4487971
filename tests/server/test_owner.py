import pytest
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from engine.paths import token_file
from ui.server.addresses import own_address, own_names
from ui.server.owner import Owner, find_owner
from ui.server.policy import CLASSROOM


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("CPMI_TOKEN", raising=False)


def test_the_token_is_made_once_and_only_its_user_can_read_it():
    first = find_owner()
    assert len(first.token) == 48 and find_owner() == first
    assert token_file().stat().st_mode & 0o777 == 0o600
    token_file().write_text("")
    second = find_owner()
    assert len(second.token) == 48 and not second.has_cookie(dict([first.cookie]))


def test_a_chosen_token_is_not_stored(monkeypatch):
    monkeypatch.setenv("CPMI_TOKEN", "é & co")
    assert find_owner().link("http://here") == "http://here/?token=%C3%A9+%26+co"
    assert not token_file().exists()


def test_where_nothing_can_be_written_each_start_has_a_new_token(own_cache):
    own_cache.write_text("a file in the folder's place")
    assert find_owner() != find_owner()


def test_no_empty_or_partial_proof_will_do():
    owner = Owner("secret")
    name, value = owner.cookie
    assert owner.has_token("secret") and owner.has_cookie({name: value})
    assert not any(map(owner.has_token, ("", "secre", "é")))
    assert not any(map(owner.has_cookie, ({}, {name: ""}, {name: value[:-1]}, {name: "é"})))


@pytest.mark.parametrize(
    ("bound", "host", "is_ours"),
    [
        ("127.0.0.1", "localhost:8501", True),
        ("127.0.0.1", "192.0.2.7", False),
        ("0.0.0.0", "192.0.2.7:8501", True),
        ("0.0.0.0", "192.0.2.7.other.example", False),
        ("laptop.example", "laptop.example", True),
        (None, "other.example", False),
    ],
)
def test_the_names_that_a_server_answers_to(monkeypatch, bound, host, is_ours):
    monkeypatch.setattr(config, "get_option", lambda name: own_names(bound))
    assert is_host_allowed(host) == is_ours


def test_the_teachers_own_link_is_on_loopback_and_states_the_rooms_limits():
    assert own_address("0.0.0.0", 80) == own_address(None, 80) == "http://127.0.0.1:80"
    teacher = CLASSROOM.for_owner()
    assert teacher.has_one_user and teacher.offers("some/model") and teacher.max_words == 200
    assert teacher.describe_limits() == CLASSROOM.describe_limits()
