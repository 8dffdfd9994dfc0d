# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost html, as a reader meets it: in Chromium."""

import json
import os
import re
import resource
import shutil
from pathlib import Path

import pytest
from browsing import BUILD, HOSTILE, browser, html, text, texts, visit
from harness import CACHES, NO_CACHES, execute, profile
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from toolchains import OCAMLS, ROOT

__all__ = ["browser", "visit"]  # fixtures

OCAML = OCAMLS[0]
SAMPLE = ROOT / "tests/unit/format1.profile"


@pytest.fixture(scope="module")
def custom_ratio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("custom_ratio")
    return profile(BUILD, folder, [OCAML.compile("cases/custom_ratio", folder), "bad"], CACHES)


def column(page, table, heading):
    position = texts(page, f"#{table} thead th").index(heading) + 1
    return texts(page, f"#{table} tbody tr > :nth-child({position})")


def numbers(page, table, heading):
    """Sizes are in bytes, as far as their digits go."""
    units = {"": 1, "byte": 1, "bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
    cells = (cell.replace(",", "").partition(" ") for cell in column(page, table, heading))
    return [float(digits) * units[unit] for digits, _, unit in cells]


def button(page, table, heading):
    return page.find_element(By.XPATH, f"//*[@id='{table}']//button[.='{heading}']")


def edited_sample(folder, replacements):
    content = SAMPLE.read_bytes()
    for old, new in replacements.items():
        assert os.fsencode(old) in content
        content = content.replace(os.fsencode(old), os.fsencode(new))
    (folder / "profile").write_bytes(content)
    return folder / "profile"


def test_the_page_agrees_with_the_report(visit, custom_ratio):
    page, report = visit(custom_ratio.path), custom_ratio.json
    assert text(page, "#share b") == f"GC {report['gc']['Ir'] / custom_ratio.total:.1%}"
    assert text(page, "#verdict") in " ".join(
        execute([BUILD.gccost, "annotate", custom_ratio.path], ROOT).stdout.split()
    )
    for card, finding in zip(texts(page, "#findings article"), report["findings"], strict=True):
        assert all(finding[key] in card for key in ("kind", "function", "message", "advice"))

    names, costs = column(page, "role-table", "Role"), numbers(page, "role-table", "Instructions")
    roles = {"GC": report["gc"], "Mutator": report["mutator"]} | report["phases"] | report["parts"]
    assert dict(zip(names, costs, strict=True)) == {n: c["Ir"] for n, c in roles.items() if c["Ir"]}
    assert numbers(page, "site-table", "Promoted") == pytest.approx(
        [8 * site["promoted_words"] for site in report["sites"]], rel=0.05
    )
    assert numbers(page, "stub-table", "Calls") == [stub["calls"] for stub in report["stubs"]]
    assert column(page, "object-table", "Declared") == ["a ratio"]
    assert text(page, "#pauses p").startswith(f"{report['pauses']['count']:,} pauses")
    assert column(page, "pause-table", "Thread") == ["1"] * 5


def test_a_finding_leads_to_its_line(visit, custom_ratio):
    page, finding = visit(custom_ratio.path), custom_ratio.json["findings"][0]
    page.find_element(By.CSS_SELECTOR, "#finding1 a").click()
    line = Path(finding["file"]).read_text().split("\n")[finding["line"] - 1]
    assert text(page, ":target code") == " ".join(line.split())
    assert "finding 1" in text(page, ":target .mark")
    assert page.find_element(By.CSS_SELECTOR, ":target").is_displayed()


def test_the_charts_follow_the_history(visit, custom_ratio):
    def points(selector):
        pairs = page.find_element(By.CSS_SELECTOR, selector).get_dom_attribute("points").split()
        return [tuple(map(float, pair.split(","))) for pair in pairs]

    page = visit(custom_ratio.path)
    records = re.findall(r'\{"record":"heap",.*', custom_ratio.path.read_text())
    history = list(map(json.loads, records))
    drawn = points("#heap-chart polyline.line")
    scale = (100 - drawn[0][1]) / history[0]["heap"]
    for (x, y), point in zip(drawn, [point for point in history if point["heap"]], strict=True):
        assert x == pytest.approx(100 * point["Ir"] / custom_ratio.total, abs=0.01)
        assert 100 >= 100 - y == pytest.approx(scale * point["heap"], abs=0.1)
    cycles = {point["cycle"] for point in history if point["cycle"]}
    assert len({y for _, y in points("#cycle-chart polyline")}) == len(cycles) + 1


def test_a_holder_opens_to_show_what_is_in_it(visit, tmp_path):
    program = OCAML.compile("memory/leak_holder", tmp_path)
    page = visit(profile(BUILD, tmp_path, [program, "bad"], NO_CACHES).path)
    assert "let listeners" in text(page, "#finding1")
    growing, *_ = page.find_elements(By.CSS_SELECTOR, "#holders > details")
    assert "keeps growing" in growing.text
    assert "4,000 blocks from Main.subscribe" in growing.text
    for is_open in False, True:
        growing.find_element(By.TAG_NAME, "summary").click()
        assert ("blocks from" in growing.text) == is_open


@pytest.mark.parametrize(
    ("table", "heading"),
    [("site-table", "Allocated"), ("function-table", "Calls"), ("stub-table", "Calls")],
)
def test_sorting(visit, custom_ratio, table, heading):
    page = visit(custom_ratio.path)
    rows, before = texts(page, f"#{table} tbody tr"), numbers(page, table, heading)
    button(page, table, heading).click()
    assert numbers(page, table, heading) == sorted(before, reverse=True)
    button(page, table, heading).send_keys(Keys.ENTER)
    assert numbers(page, table, heading) == sorted(before)
    assert texts(page, f"#{table} [aria-sort]") == [heading]
    assert sorted(texts(page, f"#{table} tbody tr")) == sorted(rows)


def test_sorting_by_name(visit):
    page = visit(SAMPLE)
    button(page, "function-table", "Function").click()
    assert texts(page, "#function-table .name") == ["caml_call_gc", "handle_open", "Main.entry"]


def test_unknown_is_not_zero_and_sorts_last(visit, tmp_path):
    known = '{"function":3,"calls":4,"objects":0,"owned_bytes":0,"plain_roots":0},'
    page = visit(edited_sample(tmp_path, {'"stubs":[': f'"stubs":[{known}'}))
    assert column(page, "object-table", "Leaked") == ["?"]
    assert column(page, "stub-table", "GC caused") == ["?", "?"]
    for _ in "descending", "ascending":
        button(page, "stub-table", "Plain roots").click()
        assert column(page, "stub-table", "Plain roots") == ["0", "?"]


# For each element with text, its colour and the first opaque colour behind it.
COLOURS = """
const behind = (e) => {
  const colour = getComputedStyle(e).backgroundColor;
  return colour.startsWith("rgba") ? behind(e.parentElement) : colour;
};
const hasText = (e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
const ink = (e) => getComputedStyle(e)[e instanceof SVGElement ? "fill" : "color"];
return [...document.querySelectorAll("body :not(script, title)")]
  .filter(hasText).map((e) => [ink(e), behind(e)]);
"""


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = (int(number) / 255 for number in re.findall(r"\d+", colour))
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_readable(visit, custom_ratio, scheme):
    page = visit(custom_ratio.path)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    for colours in set(map(tuple, page.execute_script(COLOURS))):
        ink, paper = (luminance(colour) + 0.05 for colour in colours)
        assert (paper / ink if scheme == "light" else ink / paper) >= 4.5, colours


def test_names_and_source_stay_text(visit, tmp_path):
    name, shown = f"{HOSTILE}\x1b[31m\udcff\u202e", rf"{HOSTILE}\x1b[31m\xff\u202e"
    source = tmp_path / name.replace("/", "").replace("\udcff", "")
    source.write_bytes(os.fsencode(f"{name}\n" * 20))
    error = {"record": "error", "kind": "leak", "severity": "error", "function": 4, "count": 1}
    error |= {"bytes": 8, "detail": "", "file": str(source), "line": 11}
    note = {"record": "missing_gc_function", "symbol": f"{HOSTILE}\n\udcff"}
    records = "".join(f"# gccost {json.dumps(record)}\n" for record in (error, note))
    replacements = dict.fromkeys(("./prog input", "handle_open", "/src/inlined.ml"), name)
    replacements |= {"/src/stubs.c": source, "totals:": f"{records}totals:"}
    page = visit(edited_sample(tmp_path, replacements))

    assert text(page, "h1") == shown
    assert page.title.startswith("gccost: </title></code><script>")
    for selector in "#function-table", "#stub-table", "#finding1", "#unread", ".listing code":
        assert shown in text(page, selector), selector
    assert rf"{HOSTILE}\n\udcff" in text(page, "header")
    folder = page.find_element(By.CSS_SELECTOR, "#stub-table [title]").get_dom_attribute("title")
    assert "\"'><img src=x>" in folder
    assert "\x1b" not in (tmp_path / "page.html").read_text()


def test_arguments_stay_text_without_a_collector(visit, tmp_path):
    run = profile(BUILD, tmp_path, ["true", HOSTILE, b"a\nb\x1b\xff"], NO_CACHES)
    page = visit(run.path)
    assert "<script>" in text(page, "h1")
    assert "No garbage collector was recognised" in text(page, "#phases")
    assert texts(page, "#share, svg, #site-table") == []
    assert texts(page, "#function-table thead th")[1:] == ["Self Ir", "Self", "Incl.", "Calls"]


def test_what_was_not_measured_is_said(visit):
    page = visit(SAMPLE)
    assert text(page, "#share") == "GC 60.0% of instructions"
    assert "compaction" not in text(page, "header")
    assert "not measured" in text(page, "#heap")
    assert "not measured" in text(page, "#sites")


def test_several_profiles_add_up(visit, custom_ratio):
    page = visit(custom_ratio.path, custom_ratio.path)
    assert numbers(page, "role-table", "Instructions")[0] == 2 * custom_ratio.json["gc"]["Ir"]
    assert "no history in common" in text(page, "#heap")


def test_missing_and_changed_source_is_noted(visit, tmp_path):
    main, stubs = tmp_path / "main.ml", tmp_path / "stubs.c"
    main.write_text("one\ntwo\nthree\n")
    stubs.write_text("line\n" * 20)
    os.mkfifo(tmp_path / "inlined.ml")
    path = edited_sample(tmp_path, {"/src": tmp_path})
    page = visit(path)
    assert "three" in text(page, ".listing .hot")
    assert "changed" not in text(page, "#source summary .bad")
    assert text(page, "#unread") == f"Source that cannot be read: {tmp_path}/inlined.ml"

    os.utime(main, (0, path.stat().st_mtime + 1))
    stubs.write_text("too short\n")
    os.utime(stubs, (0, 0))
    assert len(texts(visit(path), "#source summary .bad")) == 2

    main.unlink()
    assert str(main) in text(visit(path), "#unread")


def test_a_large_profile_keeps_the_leaders_of_every_column(visit, tmp_path):
    n = 20_000
    source = tmp_path / "large.c"
    source.write_text("".join(f"line {i}\n" for i in range(1, n + 1)))
    lines = ["# callgrind format", '# gccost {"record":"format","version":1}', "events: Ir"]
    lines += ["ob=(1) prog", f"fl=(1) {source}"]
    lines += [f"fn=({i}) f{i}\n{i} {i}" for i in range(1, n + 1)]
    lines += ["# gccost " + json.dumps({"record": "calls", "counts": list(range(n, 0, -1))})]
    (tmp_path / "profile").write_text("\n".join([*lines, f"totals: {n * (n + 1) // 2}\n"]))
    page = visit(tmp_path / "profile")
    assert (tmp_path / "page.html").stat().st_size < 500_000
    assert texts(page, "#function-table .name")[0] == f"f{n}"
    button(page, "function-table", "Calls").click()
    assert texts(page, "#function-table .name")[0] == "f1"
    assert f"Left out: {n - len(texts(page, '#function-table .name')):,}" in text(
        page, "#functions"
    )
    assert texts(page, ".listing code")[-1] == f"line {n}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["profile"], "-o/--output"),
        (["missing", "-o", "page"], "cannot read missing"),
        (["page", "-o", "profile"], "page is not a gccost profile"),
        (["profile", "-o", "profile"], "profile is a profile"),
        (["profile", "-o", "link"], "link is a profile"),
        ([SAMPLE, "-o", "profile"], "profile is a profile"),
        (["-o", "profile"], "profile is a profile"),
        (["profile", "-o", "."], "cannot write .: Is a directory"),
        (["profile", "-o", "no/page"], "cannot write no/page: No such file"),
    ],
)
def test_bad_usage_loses_nothing(tmp_path, arguments, cause):
    shutil.copy(SAMPLE, tmp_path / "profile")
    (tmp_path / "link").symlink_to("profile")
    (tmp_path / "page").write_text("old\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = html(tmp_path, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_write_keeps_the_old_page(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "page").write_text("old\n")
    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = html(tmp_path, SAMPLE, "-o", "page", environment=quiet, preexec_fn=limit_files)
    assert (done.returncode, done.stderr) == (2, "gccost: cannot write page: File too large\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]


def test_the_page_can_go_to_a_pipe(tmp_path):
    assert html(tmp_path, SAMPLE, "-o", "/dev/stdout").stdout.startswith("<!DOCTYPE html>")


def test_other_commands_do_not_load_jinja(tmp_path):
    traced = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    imports = execute([BUILD.gccost, "annotate", SAMPLE], tmp_path, traced).stderr
    assert "cli.terminal.report" in imports
    assert "jinja2" not in imports
