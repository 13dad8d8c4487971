import re
from xml.etree import ElementTree

import pytest

from engine.errors import CpmiError
from ui.server.owner import Owner
from ui.server.room import TOO_MANY, WRONG, WRONG_TRIES_AN_HOUR, Room

ADDRESS = "https://class.example/cpmi"


@pytest.fixture
def now():
    return [0.0]


@pytest.fixture
def room(now):
    return Room(Owner("secret"), lambda: now[0])


def refusal(room, typed):
    try:
        room.check_code(typed)
    except CpmiError as error:
        return str(error)
    return None


def test_the_code_is_taken_as_people_type_it(room):
    invitation = room.invitation(ADDRESS)
    code, long = invitation.code, invitation.link.removeprefix(f"{ADDRESS}/lesson?join=")
    assert re.fullmatch("[A-Z]{4}-[A-Z]{4}", code) and re.fullmatch(f"{code}-[A-Z]{{4}}", long)
    right = (code, long, code.lower(), f" {code.replace('-', ' ')} ", code.replace("-", "–"))
    assert {refusal(room, typed) for typed in right} == {None}
    assert {refusal(room, typed) for typed in ("", code[:-1], long[:-1], f"{code}-AAAA", "é" * 8)} == {WRONG}
    assert ElementTree.fromstring(invitation.svg).tag == "{http://www.w3.org/2000/svg}svg"


def test_guessing_closes_the_short_code_for_a_while_and_locks_nobody_out(room, now):
    before, cookies = room.invitation(ADDRESS), dict([room.new_cookie()])
    assert {refusal(room, "AAAA-AAAA") for _ in range(WRONG_TRIES_AN_HOUR)} == {WRONG}
    assert refusal(room, before.code) == refusal(room, "AAAA-AAAA") == TOO_MANY  # a guess learns nothing
    during = room.invitation(ADDRESS)
    assert during.link == before.link and during.link.endswith(during.code)
    assert refusal(room, during.code) is None and room.browser(cookies)
    now[0] += 3600
    assert refusal(room, before.code) is None and room.invitation(ADDRESS) == before


def test_codes_and_cookies_outlast_a_restart_but_not_a_new_token(room):
    restarted, other = Room(Owner("secret")), Room(Owner("another"))
    name, value = room.new_cookie()
    assert restarted.browser({name: value}) == room.browser({name: value}) != ""
    assert restarted.invitation(ADDRESS) == room.invitation(ADDRESS)
    assert refusal(other, room.invitation(ADDRESS).code) == WRONG
    wrong = ("", ".", value[:-1], f"a{value}", value.partition(".")[0], "é.é", other.new_cookie()[1])
    assert {room.browser({name: each}) for each in wrong} == {""}


def test_a_browser_counts_once_and_not_next_week(room, now):
    for browser in ("Ann", "Bo", "Ann"):
        room.count(browser)
    assert room.joined == 2
    now[0] += 7 * 24 * 3600
    assert room.joined == 0
