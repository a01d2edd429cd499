"""Buckshot's advisor, its game against the dealer, and its playback."""

import html
import random
import re

import pytest
from starlette.testclient import TestClient

from bottune.experiments.web.app import create_app
from bottune.experiments.web.catalogue import Catalogue
from bottune.experiments.web.guard import Guard

ADVISOR, PLAY = "/games/buckshot/advisor", "/games/buckshot/play"
MODES = ["mode=story", "mode=double_or_nothing", "mode=multiplayer&players=4"]
WON_STAGE = "2_1+1_saw_beer_saw_shoot+dealer+live"


@pytest.fixture
def client(bottune):
    return TestClient(create_app(Catalogue(None), Guard.of("localhost")), "http://localhost")


def answers(reply):
    """The addresses behind the buttons that answer the page's question."""
    assert reply.status_code == 200, reply.text
    asked = reply.text.partition('id="ask"')[2].partition("</section>")[0]
    return [html.unescape(link) for link in re.findall(r'href="([^"]*)"', asked)]


def compile_the_search(tab, address):
    tab.goto(address)
    tab.locator("#ready").get_by_text("Preparing").wait_for(state="detached")


def test_a_whole_stage_is_followed_at_phone_width(served, new_tab):
    def click(*names):
        for name in names:
            with tab.expect_navigation():
                tab.get_by_role("link", name=name, exact=True).first.click()
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    def offered():
        return tab.locator(".move .button:visible").evaluate_all("all => all.map(a => a.ariaLabel)")

    tab, other = new_tab(), new_tab()
    tab.set_viewport_size({"width": 360, "height": 700})
    compile_the_search(tab, served + ADVISOR[1:])
    click("Story", "1", "1 live, 2 blank")
    tab.locator(".best").wait_for()
    assert tab.locator(".move .chance").all_inner_texts() == ["82.9%", "68.3%"]  # 199/240, 41/60
    assert tab.locator(".shells b").all_inner_texts() == ["33%"] * 3

    other.goto(served + ADVISOR[1:] + "?mode=story")
    with other.expect_navigation():
        other.keyboard.press("3")
    click("shoot self live", "Undo", "shoot dealer live")
    tab.reload()
    assert tab.get_by_label("1 of 2 lives").count() == 1
    assert other.get_by_label("6 of 6 lives").count() == 2
    assert sorted(offered()) == ["shoot player blank", "shoot self blank"]
    click("shoot self blank", "shoot self blank", "3 live, 2 blank")
    with tab.expect_navigation():  # the question has the focus, and its second button is "live"
        for key in ("Tab", "Tab", "Enter"):
            tab.keyboard.press(key)
    assert tab.locator(".news").inner_text() == "You won the stage."
    assert tab.locator(".top p").inner_text() == "Stage 2 of 3"

    click("1 live, 1 blank", "saw", "Undo", "glass", "beer", "saw", "That is all")
    assert tab.locator(".hand > span").all_text_contents() == [*("🪚saw", "🔍glass", "🍺beer")]

    tab.goto(served + PLAY[1:] + "?mode=story&seed=1")
    assert tab.locator(".advice").count() == 0
    click("Hint")
    assert "82.9%" in tab.locator(".best").inner_text()
    click("shoot dealer")
    assert "player: shoot dealer" in tab.get_by_role("log").inner_text()


@pytest.mark.parametrize("mode", MODES)
def test_every_button_that_the_advisor_offers_can_be_taken(client, mode):
    chance, query, moves = random.Random(1), f"?{mode}", 0
    for _ in range(80):
        reply = client.get(ADVISOR + query)
        query, moves = chance.choice(answers(reply)), moves + ('class="moves"' in reply.text)
    assert moves > 20


def test_the_payout_is_advised_and_a_finished_run_leaves_the_address(client):
    query = f"?mode=double_or_nothing&log={'_'.join([WON_STAGE] * 3)}&target=5+rounds"
    reply = client.get(ADVISOR + query)
    assert "You survive another round" in reply.text and "Doubling on to 1,120,000" in reply.text
    _, cash_out = answers(reply)
    reply = client.get(ADVISOR + cash_out)
    assert "You leave with 70,000." in reply.text
    assert answers(reply)[0] == "?mode=double_or_nothing&log=target+5+rounds_2"


def test_a_slip_is_refused_as_text_and_loses_nothing(client):
    query = "?mode=double_or_nothing&log=2_1+1_none_none"
    reply = client.get(f"{ADVISOR}{query}&say=<i>saw")
    assert "Not taken" in reply.text and "<i>saw" not in reply.text
    assert answers(reply) == answers(client.get(ADVISOR + query))
    for bad in ("mode=poker", "mode=story&players=9", "mode=story&log=9", "mode=story&seed=-1"):
        assert client.get(f"{ADVISOR}?{bad}").status_code == 400
        assert client.get(f"{PLAY}?{bad}").status_code == 400


@pytest.mark.parametrize("mode", [*MODES[:2], "mode=multiplayer&players=2"])
def test_a_game_can_be_played_to_its_end(client, mode):
    query = f"?{mode}&seed=3"
    while "Play again" not in (reply := client.get(PLAY + query)).text:
        assert not re.search(r"(dealer|B): (steal )?(glass|phone)[^<]*→", reply.text)
        query = next(link for link in answers(reply) if "hint" not in link)
    assert re.search("<h2>(You win|The dealer wins|B wins)", reply.text)


def test_a_game_plays_back(bottune, new_tab, tmp_path):
    scores = bottune("play", "buckshot", "--watch", "game.html", "--json").json["scores"]
    tab = new_tab()
    tab.goto((tmp_path / "game.html").as_uri())
    tab.keyboard.press("End")
    lives = tab.locator("#scores td:nth-child(2)").all_inner_texts()
    assert [each != "0" for each in lives] == [score == 1 for score in scores]
