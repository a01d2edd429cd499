"""The pages of runs, in Chromium, from a real `bottune serve`."""

import json
import queue
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bottune.optimize import Array, Choice, Real, Space

HOSTILE = '<img src=x onerror="console.log(1)"><a href="x">%{y}'
STRENGTH = "#strength .js-plotly-plot"
PLOT = f"document.querySelector('{STRENGTH}')"
LAST_POINT = f"{PLOT}?.data.find((trace) => trace.name).x.at(-1)"


def test_a_running_runs_page_advances_and_keeps_its_zoom(served, toy, new_tab):
    permits = queue.Queue()

    def wait_at_some(generation):
        return generation.games in (500, 1000) and permits.get(timeout=200)

    tab = new_tab()
    tab.goto(served)
    tab.get_by_text("No runs yet").wait_for()
    with ThreadPoolExecutor(1) as tuner:
        try:
            result = tuner.submit(toy, optimizer="es", callbacks=[wait_at_some])
            tab.locator("tr.running a").click()
            tab.get_by_text("500 of 2,000 games").wait_for()
            tab.wait_for_function(f"() => {LAST_POINT} === 500")
            assert "left" in tab.locator(".tiles .running").inner_text()
            tab.evaluate("window.sameVisit = true")
            area = tab.locator(f"{STRENGTH} .nsewdrag").bounding_box()
            tab.mouse.move(area["x"] + area["width"] / 3, area["y"] + 20)
            tab.locator(f"{STRENGTH} .hoverlayer").get_by_text("candidates' mean").wait_for()
            tab.mouse.down()
            tab.mouse.move(area["x"] + area["width"] / 2, area["y"] + 90, steps=3)
            tab.mouse.up()
            shown = f"{PLOT}.layout.xaxis.range"
            tab.wait_for_function(f"() => {shown}[0] > 0")
            zoom = tab.evaluate(shown)
            permits.put(False)
            tab.wait_for_function(f"() => {LAST_POINT} === 1000")
            assert tab.evaluate(shown) == zoom
        finally:
            permits.put(False), permits.put(False)
    tab.locator(".tiles .better").wait_for()
    assert tab.evaluate("window.sameVisit")
    tab.get_by_text("Download").click()
    with tab.expect_download() as download:
        tab.locator("#download-json").click()
    assert (
        json.loads(Path(download.value.path()).read_text())["sets"][0]["params"]
        == result.result().params
    )


def test_runs_are_found_and_overlaid_and_names_stay_text(served, toy, new_tab):
    def play(params, seeds):
        if seeds[0] % 11 == 0:
            raise ValueError(HOSTILE)
        return params[HOSTILE] + seeds % 3

    space = Space(
        {HOSTILE: Real(0.5, 0, 1), "style": Choice(HOSTILE, [HOSTILE, "calm"])},
        table=Array(np.zeros((3, 5)), low=-1, high=1),
    )
    toy(HOSTILE, play, space), toy("plain", play, space, seed=1), toy("other")
    tab = new_tab()
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(served)
    tab.keyboard.press("/")
    tab.keyboard.type("onerror")
    tab.get_by_label("Overlay plain").wait_for(state="detached")
    tab.get_by_label(f"Overlay {HOSTILE}").check()
    tab.get_by_label("Search the runs").fill("")
    tab.get_by_label("Overlay plain").check()
    tab.get_by_text("Overlay ticked runs").click()
    legend = tab.locator(f"{STRENGTH} .legendtext")
    tab.locator("#strength").scroll_into_view_if_needed()
    legend.first.wait_for()
    assert sorted(legend.all_text_contents()) == [HOSTILE, "plain"]
    assert HOSTILE in tab.locator(".failure").first.inner_text()
    tab.get_by_text("Next", exact=True).click()
    tab.get_by_text("13 to 17 of 17").wait_for()
    tab.get_by_label("Search the parameters").fill("<img")
    tab.locator(".pager").wait_for(state="detached")
    assert tab.locator(".cards h4").all_inner_texts() == [HOSTILE]
    tab.locator("#arrays .chart").first.scroll_into_view_if_needed()
    tab.locator("#arrays .heatmaplayer image").first.wait_for()
    assert tab.locator("main img, main a[href=x]").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
