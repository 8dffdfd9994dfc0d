# SPDX-License-Identifier: GPL-2.0-or-later
"""What the command makes of the records about memory, at the edges of each rule."""

import io
import json
import os
import subprocess
import sys
from fractions import Fraction
from itertools import count
from pathlib import Path

import pytest
from cli.comparison import limits
from cli.comparison.changes import compare
from cli.comparison.limits import Outcome
from cli.errors import UserError
from cli.exports import diff
from cli.exports.report import report
from cli.page.render import render
from cli.profile import reader
from cli.profile.callgrind import RECORD_PREFIX
from cli.profile.merge import merge
from cli.profile.places import Place
from cli.tables.functions import Selection
from cli.terminal.diff import print_comparison
from cli.terminal.report import print_report
from cli.text import size
from cli.watching.memory import Trends
from cli.watching.process import Process
from memory_records import EVENLY, MIB, MIB_WORDS, RISING, container, holders, memory

OLD = Path(__file__).with_name("samples") / "format1/explicit-compact.profile"
RUN = 140_795_292  # its instructions
TABLE, ADDER, OTHER = 101, 102, 103  # sites, on lines 1, 2 and 3
HOSTILE = "let t = [red]<script>\x1b[2J"


@pytest.fixture
def read(tmp_path):
    """The old sample with three more sites, and with these records in place of its history."""
    source, numbers = tmp_path / "app.ml", count()
    source.write_text(f"{HOSTILE}\nlet add = ()\nlet other = ()\n")
    os.utime(source, (0, 0))

    def site(number, name, **others):
        words = "allocated promoted major peak_live live_at_peak live_at_exit died_young"
        zeros = dict.fromkeys(f"{words} died_promoted died_major died_at_end".split(), 0)
        place = {"name": f"Main.{name}", "file": str(source), "line": number - 100}
        record = {"record": "site", "id": number, "caused": {"Ir": 0}, "last_allocated": 1000}
        return record | zeros | {"peak_live": 1} | place | others

    def read_with(*records, pid=7, part=1, is_last=1, version="5.3", **adder):
        sites = site(TABLE, "init"), site(ADDER, "add") | adder, site(OTHER, "other")
        lines = [line for line in OLD.read_text().splitlines() if '"record":"heap"' not in line]
        lines[-1:-1] = (RECORD_PREFIX + json.dumps(record) for record in (*sites, *records))
        dump = f'"pid":{pid},"part":{part},"is_last":{is_last}'
        text = "\n".join(lines).replace('"pid":7,"part":1,"is_last":1', dump)
        path = tmp_path / f"{next(numbers)}.profile"
        path.write_text(text.replace('"5.3"', f'"{version}"'))
        return reader.read(path)

    return read_with


def table(**others):
    return container(TABLE, ADDER, **others)


def found(profile):
    return [each for each in report(profile)["findings"] if each["severity"] == "memory"]


def text_of(profile):
    print_report(profile, Selection(), out := io.StringIO())
    return out.getvalue()


def walk(share, mib):
    """At this share of the run."""
    when = {"cycle": None if share == 1 else 1, "Ir": int(share * RUN)}
    return {"record": "heap", **when, "heap": None, "live": int(mib * MIB_WORDS), "sites": []}


def test_growth_comes_first_and_quotes_its_holder(read):
    profile = read(memory(), holders(table()))
    first, second = report(profile)["findings"]
    assert (first["kind"], first["function"], first["count"]) == ("growth", "Main.add", 5000)
    assert (first["holder"]["line"], first["holder"]["root"]["kind"]) == (1, "global")
    assert (second["kind"], second["holder"]) == ("explicit-collection", None)
    text, page = text_of(profile), render(profile)
    assert "1. 20 MiB, and still growing at exit: one holder keeps it [growth]\n" in text
    assert r"app.ml:1    let t = [red]<script>\x1b[2J    a global of Main" in text
    assert r"let t = [red]&lt;script&gt;\x1b[2J" in page
    assert {outcome for outcome, _ in limits.errors(profile)} <= {Outcome.PASSED, Outcome.SKIPPED}


@pytest.mark.parametrize(
    ("died", "words"),
    [(0, ", and none left."), (1000, ", and next to none left."), (9000, "(app.ml:2).")],
)
def test_none_left_is_said_only_if_none_died(read, died, words):
    assert found(read(holders(table()), died_young=died))[0]["message"].endswith(words)


STEADY = {
    "small": table(mib=3.9),
    "levelled off": table(kept=[*RISING[:17], *[17_000] * 3], born=[850] * 20),
    "loaded": table(born=[*EVENLY[:18], 0, 0]),
    "hardly growing": table(kept=[18_000 + 100 * n for n in range(1, 21)]),
    "dropped before": table(kept=[*RISING[:8], 1000, *RISING[9:]]),
    "a full array": table(own_words=5001),
}


@pytest.mark.parametrize("case", STEADY)
def test_what_is_no_growth(read, case):
    assert found(read(holders(STEADY[case]))) == []


def test_growth_needs_a_tenth_of_live_data_and_a_site_that_still_allocates(read):
    assert found(read(holders(table(), live_mib=199)))
    assert not found(read(holders(table(), live_mib=201)))
    assert not found(read(holders(table()), last_allocated=949))


def test_an_array_with_room_or_with_older_entries_can_go_on_growing(read):
    assert found(read(holders(table(own_words=10_001))))
    assert found(read(holders(table(own_words=8192, made=800))))


def test_a_local_is_judged_at_the_peak(read):
    def local(kept, mib=8, **adder):
        held = table(mib=mib, root="stack", born=[*EVENLY[:19], 0], kept=kept)
        return found(read(holders(held, at=["peak"], time=940), holders(at=["end"]), **adder))

    assert local([*RISING[:19], 0])[0]["holder"]["root"]["kind"] == "stack"
    assert not local([*RISING[:19], 0], mib=7.9)
    assert not local([*RISING[:19], 0], last_allocated=979)
    assert not local([*RISING[:17], 17_000, 17_000, 0])


def test_a_record_that_only_leads_to_holders_is_none(read):
    inner = table(parent=0, mib=19), container(OTHER, mib=1, parent=1)
    listed = report(read(holders(container(OTHER, born=[0] * 20), *inner)))["holders"]
    assert [(each["line"], [step["line"] for step in each["path"]]) for each in listed] == [
        (1, [3]),
        (3, [3, 1]),
    ]


def test_dumps_keep_the_highest_peak_and_only_the_last_growth(read):
    first = read(memory(live=20, heap=30), holders(table()), is_last=0)
    last = read(memory(live=10, heap=40), holders(table(mib=10, born=[0] * 20)), part=2)
    assert "growing at this dump" in text_of(first)
    whole = report(merge([first, last]))
    assert (whole["memory"]["peak_live_bytes"], whole["memory"]["end"]["live_words"]) == (
        20 * MIB,
        10 * MIB_WORDS,
    )
    assert sum(whole["memory"]["resident"].values()) == whole["memory"]["peak_resident_bytes"]
    assert [(each["retained_words"], each["growing"]) for each in whole["holders"]] == [
        (20 * MIB_WORDS, False)
    ]
    assert not found(merge([first, last]))


def test_a_dump_without_a_walk_takes_nothing_from_the_others(read):
    whole = merge([read(memory(None), is_last=0), read(memory(), holders(table()), part=2)])
    assert found(whole)
    assert whole.memory.peak_live_bytes == 20 * MIB


def test_a_leak_in_any_worker_is_one_finding(read):
    parent = read(memory(live=50, heap=60), holders(container(OTHER, mib=50, born=[0] * 20)))
    whole = merge([parent, *(read(memory(), holders(table()), pid=pid) for pid in (8, 9))])
    assert [each["function"] for each in found(whole)] == ["Main.add"]
    assert "peak 64 MiB resident in the largest process" in text_of(whole)
    assert set(report(merge([parent, reader.read(OLD)]))["memory"]["resident"] or []) == set()


def test_a_peak_that_was_missed_is_said(read):
    assert "Holders at the peak of live data, 20 MiB" in text_of(
        read(memory(20.2), holders(table()))
    )
    missed = read(memory(21), holders(table()))
    assert "20 MiB was live, of a peak of 21 MiB" in text_of(missed)
    assert report(missed)["holders_live_bytes"] == 20 * MIB


def words_of(profile):
    return " ".join(text_of(profile).split())


def test_the_holders_that_one_line_feeds_are_added_up(read):
    profile = read(holders(table(), container(OTHER, ADDER, mib=15)))
    assert "1. 35 MiB, and still growing at exit: 2 holders keep it" in words_of(profile)
    assert "The largest of 2 has 20 MiB." in words_of(profile)
    assert found(profile)[0]["count"] == 10_000
    nested = read(holders(table(), container(OTHER, ADDER, mib=10, parent=0)))
    assert "1. 20 MiB, and still growing at exit: one holder" in words_of(nested)


def test_shared_entries_are_not_one_holder(read):
    root = {"kind": "global", "site": TABLE, "unit": "App"}
    group = container(OTHER, is_group=1, blocks=5000, path=[ADDER]) | {"root": root}
    profile = read(holders(group), allocated=20_000)
    text = words_of(profile)
    assert "several holders share it [growth] app.ml:1 let t =" in text
    assert "shared by several holders, such as a global of App (app.ml:1)" in text
    assert "made by Main.other (app.ml:3), and none left. Main.add (app.ml:2) adds them" in text
    assert found(profile)[0]["function"] == "Main.add"
    assert "adds them" not in words_of(read(holders(group), major=20_000))  # a presized array
    rooted = read(holders(container(OTHER, is_group=1, blocks=5000, root="finaliser")))
    assert "a root keeps each entry" in words_of(rooted)


def test_another_lines_blocks_are_not_said_to_be_within_the_entries(read):
    contents = [[OTHER, 5000, 8 * MIB_WORDS, 0], [ADDER, 5000, 20_000, 0], [TABLE, 1, 5, 0]]
    (finding,) = found(read(holders(table(contents=contents))))
    assert finding["message"].endswith(" It also holds 8 MiB made by Main.other (app.ml:3).")


def test_a_local_may_be_a_result(read):
    held = table(root="stack", born=[*EVENLY[:19], 0], kept=[*RISING[:19], 0])
    text = words_of(read(memory(), holders(held, at=["peak"], time=940), holders(at=["end"])))
    assert "At least 20 MiB, and it grew until its function returned" in text
    assert "Change: None, if this is the function's result." in text


def test_bytecode_names_no_line(read):
    text = words_of(read(holders(container(ADDER, root="stack")), name="(bytecode)"))
    assert "[growth] A variable of the program About 5,000 entries were added, and" in text


def test_a_dump_without_live_data_says_so(read):
    walked = read(memory(), holders(table()), is_last=0)
    record = memory()
    record["end"]["live_words"] = None
    blind, sentence = read(record, is_last=0, part=2), "Not checked: live data and its growth"
    assert sentence not in text_of(walked)
    assert sentence in text_of(blind).partition("Next: ")[0]
    assert sentence in render(blind)
    assert "take another" in words_of(blind)
    assert "take another" not in words_of(read(record))
    print_comparison(compare(walked, blind), 10, out := io.StringIO())
    assert f"New: {sentence}" in out.getvalue()
    assert sentence not in text_of(merge([blind, read(memory(), holders(table()), part=3)]))


def test_live_data_that_peaks_at_another_time_is_on_the_first_screen(read):
    record = memory(39, heap=40)
    assert "live data peaks" not in words_of(read(record))
    record["resident"] |= {"live": 26 * MIB, "free_heap": 14 * MIB}
    assert "26 MiB of it live; live data peaks at 39 MiB;" in words_of(read(record))


def test_the_largest_holder_does_not_seem_to_exceed_live_data(read):
    record = memory(5, heap=6)
    record["resident"] |= {"live": int(4.25 * MIB), "c": 0}
    assert "live data peaks" not in words_of(read(record, holders(table(mib=4))))
    assert "live data peaks at 5 MiB" in words_of(read(record, holders(table(mib=5))))


def test_inherited_data_did_not_stay_more_than_was_made(read):
    life = {"peak_live": 600_000, "live_at_exit": 600_000, "allocated": 400, "died_young": 100}
    whole = merge([read(memory(), pid=pid, **life) for pid in (7, 8)])
    assert "25.0% 0.0% 0.0% 75.0% Main.add" in words_of(whole)
    assert "Live sizes are added over the processes" in words_of(whole)
    assert "Live sizes are added over the processes" in render(whole)
    assert "over the processes" not in words_of(read(memory(), **life))


def test_sizes_change_unit_at_1024():
    assert list(map(size, (1023, 8192, 12_288))) == ["1,023 bytes", "8 KiB", "12 KiB"]


def test_lost_fibers_are_more_memory(read):
    def with_stacks(mib):
        record = memory()
        record["resident"]["stacks"] = mib * MIB
        return read(record | {"peak_resident_bytes": (34 + mib) * MIB})

    def verdicts(old, new):
        print_comparison(compare(old, new), 10, out := io.StringIO())
        outcomes = [each.outcome for each in limits.increases(old, new, Fraction(10))]
        return "More memory: the peak of resident" in out.getvalue(), Outcome.FAILED in outcomes

    assert verdicts(with_stacks(0), with_stacks(100)) == (True, True)
    assert verdicts(with_stacks(0), with_stacks(1)) == (False, False)
    assert verdicts(with_stacks(100), with_stacks(0)) == (False, False)


def test_slack_at_the_peak(read):
    assert not found(read(memory(live=40, heap=91)))
    assert not found(read(memory(live=4, heap=35)))
    assert "o=40" in found(read(memory(live=40, heap=100)))[0]["advice"]
    for overhead in 40, None:
        assert "o=" not in found(read(memory(40, 100, space_overhead=overhead)))[0]["advice"]


def test_slack_at_the_end_needs_a_walk_well_before_it(read):
    def advice(*walks, **others):
        profile = read(memory(50, 60, end_live=1), walk(0.3, 50), *walks, walk(1, 1), **others)
        return [each["advice"] for each in found(profile)]

    assert advice() == advice(walk(0.95, 1)) == advice(walk(0.5, 1), walk(0.9, 20)) == []
    assert "Gc.compact" in advice(walk(0.7, 1))[0]
    assert "Gc.compact" not in advice(walk(0.7, 1), version="5.1")[0]


def test_a_few_dropped_fibers_are_no_leak(read):
    dropped = [[ADDER, 100, 60_000], [OTHER, 99, 60_000]]
    (finding,) = found(read({"record": "fibers", "dropped": dropped}))
    assert (finding["kind"], finding["function"], finding["count"]) == (
        "fiber-leak",
        "Main.add",
        100,
    )


def test_diff_compares_runs_at_their_peaks_and_dumps_at_their_ends(read):
    def changes(**others):
        def profile(peak, end, **options):
            moments = holders(table(mib=peak), at=["peak"]), holders(table(mib=end), at=["end"])
            words = {"live_at_peak": peak * MIB_WORDS, "live_at_exit": end * MIB_WORDS}
            return read(memory(peak, 60, end_live=end), *moments, **words, **options)

        comparison = compare(profile(30, 10), profile(31, 20, **others))
        whole = diff.report(comparison)
        print_comparison(comparison, 10, out := io.StringIO())
        sizes = whole["memory"]["live"], *whole["holders"], whole["memory"]["sites"][0]
        return [each["change_bytes"] // MIB for each in sizes], "More memory" in out.getvalue()

    assert changes(pid=8) == ([1, 1, 1], False)
    assert changes(part=2) == ([10, 10, 10], True)


def test_diff_gives_the_change_in_each_finding_about_memory(read):
    def figures(old, new, kind):
        print_comparison(compare(read(*old), read(*new)), 10, out := io.StringIO())
        (row,) = (line for line in out.getvalue().splitlines() if f"{kind} (memory)" in line)
        return " ".join(row.partition(kind)[0].split())

    def fibers(mib):
        return [{"record": "fibers", "dropped": [[ADDER, 100, mib * MIB]]}]

    one, two = [holders(table())], [holders(table(), container(OTHER, ADDER, mib=15))]
    none = [holders(table(born=[0] * 20))]
    assert figures(one, two, "growth") == "kept 20 MiB 35 MiB +15 MiB"
    assert figures(one, one, "growth") == "kept 20 MiB 20 MiB 0"
    assert figures(one, none, "growth") == "gone 20 MiB - -20 MiB"
    assert figures([], one, "growth") == "unknown ? 20 MiB ?"
    assert figures(fibers(5), fibers(2), "fiber-leak") == "kept 5 MiB 2 MiB -3 MiB"
    slack = figures([memory(40, 100)], [memory(40, 120)], "heap-slack")
    assert slack == "kept 60 MiB 80 MiB +20 MiB"


def test_an_old_profile_did_not_look_for_growth(read):
    whole = diff.report(compare(reader.read(OLD), read(memory(), holders(table()))))
    statuses = {each["kind"]: each["status"] for each in whole["findings"]}
    assert statuses == {"growth": "unknown", "explicit-collection": "kept"}
    assert (whole["holders"], whole["memory"]["live"]["change_bytes"]) == (None, None)


def test_the_limits_on_live_data(read):
    def increase(old, new):
        return list(limits.increases(old, new, Fraction(10)))[-1].outcome

    def peak(mib):
        return read(memory(mib))

    old = reader.read(OLD)
    assert [limits.live_data(p, 20 * MIB).outcome for p in (peak(20), peak(20.001), old)] == [
        *(Outcome.PASSED, Outcome.FAILED, Outcome.UNKNOWN)
    ]
    unaudited = read(memory() | {"peak_c_bytes": None})
    assert limits.live_data(unaudited, 21 * MIB).outcome is Outcome.UNKNOWN
    assert limits.live_data(unaudited, 19 * MIB).outcome is Outcome.FAILED
    assert "20,972,568 bytes" in limits.live_data(peak(20.001), 20 * MIB).reason
    assert increase(peak(20), peak(22)) is increase(peak(1), peak(2.9)) is Outcome.PASSED
    assert increase(peak(20), peak(23)) is Outcome.FAILED
    assert increase(old, peak(20)) is Outcome.SKIPPED
    assert increase(peak(None), peak(20)) is increase(peak(20), peak(None)) is Outcome.UNKNOWN


@pytest.mark.parametrize(
    "damage",
    [{"parent": 0}, {"site": 999}, {"born": [1]}, {"retained_words": -1}, {"contents": [[1]]}],
    ids=str,
)
def test_a_damaged_container_is_refused(read, damage):
    with pytest.raises(UserError, match="damaged in its 'holders' record"):
        read(holders(table()) | {"containers": [table() | damage]})


@pytest.mark.parametrize(
    ("mibs", "is_growing"),
    [
        ([1, 2, 3, 4], True),
        ([1, 2, 3], False),
        ([1, 2, 3, 4, 4, 4], False),
        ([1, 2, 3, 4, 1, 2, 3, 4], False),
        ([0.1, 0.2, 0.3, 0.4], False),
    ],
    ids=str,
)
def test_watch_tells_a_rise_from_a_level_and_from_batches(mibs, is_growing):
    trends, site = Trends(), Place("f", "a.ml", 1)
    for walks, mib in enumerate(mibs):
        for _ in range(3):  # intervals with no new walk
            growing = trends.growing({site: int(mib * MIB_WORDS)}, walks)
    assert [each.site for each in growing] == [site] * is_growing


def test_resident_memory_has_a_wrappers_children_if_asked():
    child = "import sys; data = b'x' * (64 << 20); print(flush=True); sys.stdin.read()"
    command = ["sh", "-c", '"$0" -c "$1"; true', sys.executable, child]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as wrapper:
        wrapper.stdout.readline()
        process = Process(wrapper.pid)
        assert process.resident_bytes(with_children=False) < 8 * MIB
        assert 64 * MIB < process.resident_bytes(with_children=True) < 96 * MIB
    assert process.resident_bytes(with_children=True) is None
