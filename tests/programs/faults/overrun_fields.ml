(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> int * int * int * int = "stub_bad"
external stub_good : string -> int * int * int * int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = let (a, _, _, d) = stub (string_of_int i) in a = 0 && d = 3

let () = run ~many:200000 test
