(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string array -> int -> unit = "stub_bad"
external stub_good : string array -> int -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

let table = Array.make 50_000 "message" (* too large for the minor heap *)
let test i = let k = i mod 50_000 in let ok = String.equal table.(k) "message" in stub table k; ok

let () = run ~many:200000 test
