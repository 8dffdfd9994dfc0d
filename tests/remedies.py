# SPDX-License-Identifier: GPL-2.0-or-later
"""Each piece of advice, with a program that gets it and the way to follow it.

The tests check that following it saves instructions or memory. The benchmark times it natively.
"""

import re
from typing import NamedTuple

BAD, GOOD = ("bad",), ("good",)
SETTING = None  # as `after`: the same arguments, with the OCAMLRUNPARAM that the advice gives


class Remedy(NamedTuple):
    kind: str
    change: str  # for the table in docs/findings.md
    source: str  # in tests/programs
    function: str | None  # that the finding names; None if it is anonymous
    phrase: str  # in the advice
    before: tuple[str, ...] = BAD
    after: tuple[str, ...] | None = GOOD
    series: str = "45"
    saves: str = "instructions"  # or "memory", or "wakings"
    settings: str = ""  # OCAMLRUNPARAM, before

    @property
    def name(self):
        return "-".join([self.source.partition("/")[2], *self.before[1:], self.kind])

    def applies_to(self, ocaml):
        return ocaml.is_fully_supported and ocaml.version[0] in self.series

    def compile(self, ocaml, folder):
        libraries = ["unix"] if self.source.endswith("idioms") else []
        return ocaml.compile(self.source, folder, libraries=libraries)

    def finding_in(self, report):
        fitting = [each for each in report["findings"] if each["kind"] == self.kind]
        return fitting[0] if fitting else None

    def followed(self, advice):
        """The arguments, and OCAMLRUNPARAM."""
        if self.after is SETTING:
            return self.before, re.search(r"OCAMLRUNPARAM=(\w=\d+(?:,\w=\d+)*)", advice)[1]
        return self.after, self.settings


def _case(kind, change, folder, function, phrase, **others):
    return Remedy(
        kind, change, folder if "/" in folder else f"advice/{folder}", function, phrase, **others
    )


def _idiom(kind, change, name, function, phrase, **others):
    before, after = ("bad", name), ("good", name)
    return Remedy(kind, change, "advice/idioms", function, phrase, before, after, **others)


ADVICE = [
    _case(
        "live-data",
        "Raise `space_overhead` to 400",
        "live_graph",
        "Main.deps_of",
        "o=400",
        after=SETTING,
    ),
    _case("live-data", "Keep integers in `Bytes`", "int_array_scanned", "Main.table_bad", "Bytes"),
    _case(
        "boxed-floats", "A record of floats only", "boxed_floats", "Main.step_boxed", "only float"
    ),
    _case("boxed-floats", "A loop in place of a fold", "young_floats", "Main.boxed", "for loop"),
    _case(
        "promotion-chain",
        "Clear `next` on removal",
        "queue_nepotism",
        "Main.push",
        "Clear the field",
    ),
    _case(
        "major-allocation",
        "Apply a large functor once",
        "big_closure",
        "Main.match_bad",
        "functor once",
    ),
    _case(
        "major-allocation",
        "Use one buffer again",
        "advice_ignores_setting",
        "Main.entry",
        "one buffer",
        settings="o=400,O=1000000",
    ),
    _case(
        "ephemerons", "Use an ordinary table", "ephemerons", "Main.link_weak", "ordinary Hashtbl"
    ),
    _case(
        "free-list", "Use best-fit", "free_list", "Main.entry", "allocation_policy = 2", series="4"
    ),
    _case(
        "idle-domains",
        "Start domains when there is work",
        "idle_domains",
        None,
        "Start domains",
        series="5",
        saves="wakings",
    ),
    _case(
        "explicit-collection",
        "`Gc.quick_stat` for `Gc.stat`",
        "gc_stat",
        "Main.heap_slow",
        "Gc.quick_stat",
    ),
    _case("size-overstated", "Declare 0 for a view", "view_counted", "view_counted", "size of 0"),
    _case(
        "size-hidden",
        "Let `caml_ba_alloc` allocate",
        "own_buffer",
        "page_own",
        "NULL",
        series="4",
        saves="memory",
    ),
]
IDIOMS = [
    _idiom(
        "promotion", "Sort an array", "sort", "Main.sort_bad", "Array.stable_sort", saves="memory"
    ),
    _idiom(
        "deep-stack", "`List.rev_map` and `List.rev`", "steps", "Main.steps_bad", "List.rev_map"
    ),
    _idiom("major-allocation", "Double an array", "append", "Main.append_bad", "double it"),
    _idiom(
        "major-allocation",
        "Offsets in place of `String.sub`",
        "fields",
        "Main.fields_bad",
        "offsets",
    ),
    _idiom(
        "live-data",
        "Create a table small",
        "sparse",
        "Main.sparse_table",
        "nearly empty",
        saves="memory",
    ),
    _idiom("promotion", "A `Hashtbl` in place of a `Map`", "map", "Main.map_bad", "Hashtbl"),
    _idiom(
        "promotion",
        "`Gc.finalise_last`",
        "finalise",
        "Main.finalise_bad",
        "finalise_last",
        series="5",
    ),
    _idiom("major-allocation", "Unmarshal once", "decode", "Main.decode", "Unmarshal", series="4"),
    _idiom("promotion-chain", "Clear one table", "distinct", "Main.distinct", "Hashtbl.clear"),
    _idiom("major-allocation", "Clear one `Buffer`", "render", "Main.render", "Buffer.clear"),
    _idiom("promotion-chain", "A ring in place of `Queue`", "queue", "Main.queue_bad", "ring"),
    _idiom("promotion-chain", "A `Seq` in place of a lazy list", "stream", "Main.total", "Seq"),
    _idiom("promotion-chain", "Use one large array again", "batch", "Main.fill", "one block again"),
    _idiom("boxed-floats", "Keep `Int64` in one function", "hash", None, "within one function"),
    _idiom("major-allocation", "A `Buffer` in place of `^`", "concat", "Main.concat_bad", "Buffer"),
    _idiom("major-allocation", "Create a table small", "table", "Main.table_bad", "table small"),
    _idiom("promotion", "One pass over a long list", "pipeline", "Main.pipeline_bad", "one pass"),
    _idiom(
        "write-barrier", "A loop in place of `Array.blit`", "shift", "Main.shift_bad", "int array"
    ),
    _idiom(
        "custom-churn",
        "`Unix.read` in place of a channel",
        "read",
        "Main.read_bad",
        "Unix.read",
        series="4",
    ),
    _case(
        "compaction",
        "Turn compaction off",
        "ephemerons",
        "Main.scratch",
        "O=1000000",
        before=GOOD,
        after=SETTING,
        series="4",
    ),
]
# Tests of their own check more of these.
OTHERS = [
    _case(
        "promotion",
        "Update blocks in place",
        "cases/premature_promotion",
        "Main.make_event",
        "in place",
    ),
    _case("deep-stack", "Use a tail call", "cases/deep_stack", "Main.sum_deep", "tail call"),
    _case(
        "write-barrier",
        "Annotate `int array`",
        "cases/write_barrier",
        "Main.reverse_polymorphic",
        "Annotate",
    ),
    _case(
        "forced-minor",
        "Use one array again",
        "cases/forced_minor",
        "Main.row_from_young",
        "one array",
    ),
    _case(
        "explicit-collection",
        "Remove `Gc.compact`",
        "cases/explicit_compact",
        "Main.tidy_up",
        "Remove",
    ),
    _case(
        "custom-churn",
        "Use one Bigarray again",
        "cases/bigarray_churn",
        "Main.fresh_buffer",
        "one again",
    ),
    _case(
        "size-overstated",
        "Declare the true size",
        "cases/custom_ratio",
        "handle_open_ratio_too_high",
        "custom_mem",
    ),
    _case(
        "size-hidden",
        "Declare the true size",
        "cases/custom_hidden_mem",
        "frame_create_hides_memory",
        "custom_mem",
        saves="memory",
    ),
    _case(
        "plain-roots",
        "Use generational roots",
        "cases/global_roots",
        "callback_register_plain_root",
        "generational",
    ),
    _case(
        "boundary-copy",
        "Copy only what is needed",
        "cases/string_copy",
        "document_copy_whole_string",
        "only the part",
    ),
    _case(
        "growth",
        "`Hashtbl.replace` for `add`",
        "memory/hashtbl_add",
        "Main.store_bad",
        "replace",
        saves="memory",
    ),
    _case(
        "fiber-leak",
        "`discontinue`",
        "memory/dropped_continuation",
        "Main.first_bad",
        "discontinue",
        series="5",
        saves="memory",
    ),
    _case(
        "heap-slack",
        "Lower `space_overhead` to 40",
        "memory/heap_slack",
        "Main.scan",
        "o=40",
        after=SETTING,
        series="5",
        saves="memory",
    ),
]
REMEDIES = ADVICE + IDIOMS + OTHERS
