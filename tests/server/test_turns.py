import threading

import pytest

from ui.server.turns import in_turn, stepping_aside


def another_page():
    drawn = threading.Event()

    def draw():
        with stepping_aside(), in_turn():  # without a turn, there is none to give up
            drawn.set()

    threading.Thread(target=draw, daemon=True).start()
    return drawn


def test_a_page_holds_others_up_only_while_it_works():
    with pytest.raises(KeyError), in_turn():
        other = another_page()
        assert not other.wait(0.05)
        with stepping_aside():
            assert other.wait(30)
            raise KeyError  # as when Streamlit stops a run
    assert another_page().wait(30)
