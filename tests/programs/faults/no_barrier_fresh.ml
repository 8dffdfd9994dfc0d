(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> string ref = "stub_bad"
external stub_good : unit -> string ref = "stub_good"
let stub = if bad then stub_bad else stub_good

let kept = Array.make 50_000 (ref "keyword")
let test i = let k = i mod 50_000 in let ok = !(kept.(k)) = "keyword" in kept.(k) <- stub (); ok

let () = run ~many:1000000 test
