(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> string list = "stub_bad"
external stub_good : string -> string list = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = let l = stub "x" in other_work (); l = ["item"]

let () = run ~many:200000 test
