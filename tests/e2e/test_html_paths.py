# SPDX-License-Identifier: GPL-2.0-or-later
"""The page's flame graph, moments and filters, driven in Chromium."""

import pytest
from browsing import BUILD, HOSTILE, browser, text, texts, visit
from harness import NO_CACHES, profile
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from toolchains import OCAMLS

__all__ = ["browser", "visit"]  # fixtures


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    return profile(BUILD, folder, [OCAMLS[0].compile("paths/planted.ml", folder)], NO_CACHES)


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def frame(page, name):
    return find(page, f".frame[title^='{name}:']")


def width(page, name):
    return frame(page, name).rect["width"] / frame(page, "all").rect["width"]


def share(result, name, *keys):
    paths = result.json["paths"]
    beneath = (path for path in paths if any(f["function"] == name for f in path["frames"]))
    return sum(p[key] for p in beneath for key in keys) / sum(p[k] for p in paths for k in keys)


def test_widths_follow_each_metric(visit, planted):
    page = visit(planted.path)
    for metric, keys in {
        "caused": ["caused_Ir"],
        "allocated": ["allocated_words", "major_words"],
        "promoted": ["promoted_words"],
        "live": ["live_at_peak_words"],
    }.items():
        Select(find(page, "#flame-metric")).select_by_value(metric)
        wanted = share(planted, "Planted.large", *keys)
        assert width(page, "Planted.large") == pytest.approx(wanted, abs=0.005)


def test_zoom_search_invert_and_follow_a_link(visit, planted):
    page = visit(planted.path)
    frame(page, "Planted.large").click()
    assert width(page, "Planted.large") == pytest.approx(1, abs=0.005)
    assert "Planted.small" not in texts(page, ".frame")
    find(page, "#flame-detail a").click()
    assert "let[@inline never] large" in text(page, ":target code")
    assert find(page, ":target").is_displayed()

    find(page, "#flame-reset").click()
    find(page, "#flame-search").send_keys("MAKE")
    assert set(texts(page, ".frame.match")) - {""} == {"Planted.make"}
    assert f"{share(planted, 'Planted.make', 'caused_Ir'):.1%} of" in text(page, "#flame-matches")

    find(page, "#flame-invert").click()
    assert frame(page, "Planted.make").rect["y"] < frame(page, "Planted.large").rect["y"]
    assert texts(page, ".frame").count("Planted.make") == 1


def test_the_keyboard_is_enough(visit, planted):
    def press(*keys):
        ActionChains(page).send_keys(*keys).perform()
        return page.switch_to.active_element.text

    page = visit(planted.path)
    Select(find(page, "#flame-metric")).select_by_value("live")
    find(page, "#flame-search").send_keys("")
    assert press(Keys.TAB) == "all"
    assert press(Keys.DOWN, Keys.DOWN) == "Planted.large"
    assert press(Keys.RIGHT, Keys.ENTER) == "Planted.small"
    assert "Planted.large" not in texts(page, ".frame")
    assert press(Keys.TAB) == "planted.ml:9"
    frame(page, "Planted.small").send_keys(Keys.ESCAPE)
    assert "Planted.large" in texts(page, ".frame")


def test_choosing_a_moment_shows_what_was_live(visit, planted):
    def check(point):
        live = dict(zip(texts(page, "#moment .name"), texts(page, "#moment td + td"), strict=True))
        top = point["sites"][0]
        assert live[top["function"]].strip(">") in {
            f"{top['live_words'] / point['live_words']:.1%}",
            "99.9%",
        }
        return text(page, "#moment-caption")

    page, history = visit(planted.path), planted.json["heap"]
    at_peak = check(max(history, key=lambda point: point["live_words"]))
    find(page, "#moment-slider").send_keys(Keys.HOME, Keys.RIGHT)
    assert check(history[1]) != at_peak

    plot, middle = find(page, "#heap-chart .plot"), history[len(history) * 3 // 4]
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", plot)
    offset = round((middle["Ir"] / planted.total - 0.5) * plot.rect["width"])
    ActionChains(page).move_to_element_with_offset(plot, offset, 0).click().perform()
    assert f"{middle['live_words'] * 8 / 2**20:.1f}".removesuffix(".0") + " MiB" in check(middle)
    find(page, "#moment a").click()
    assert "Cell (i, rest)" in text(page, ":target code")


def test_each_table_has_a_filter_and_rows_lead_to_their_lines(visit, planted):
    page = visit(planted.path)
    assert len(texts(page, "input[data-table]")) == len(texts(page, "table:not(.listing)"))
    find(page, "[data-table=function-table]").send_keys("planted NARROW")
    assert texts(page, "#function-table tr:not([hidden]) .name") == ["Planted.narrow"]
    find(page, "#function-table tr:not([hidden]) a").click()
    assert "narrow ()" in text(page, ":target code")


def test_a_narrow_window_does_not_scroll_sideways(visit, planted):
    page = visit(planted.path)
    size = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        assert page.execute_script("return document.documentElement.scrollWidth") <= 360
        # In one step, since the graph is drawn anew whenever the browser tells it of the resizing.
        script = "return document.querySelector(`.frame[title^='all:']`).offsetWidth"
        assert 300 < page.execute_script(script) < 360
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_names_stay_text(visit, planted, tmp_path):
    (tmp_path / "p").write_text(planted.path.read_text().replace("Planted.make", HOSTILE))
    page = visit(tmp_path / "p")
    find(page, "#flame-search").send_keys("<script>")
    find(page, ".frame.match").click()
    for selector in ".frame.match", "#flame-detail", "#moment-table":
        assert HOSTILE in text(page, selector)
    assert texts(page, "img") == []
