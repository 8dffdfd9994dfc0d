(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : (int -> int) -> unit = "stub_bad"
external stub_good : (int -> int) -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

external fire : int -> int = "fire"
let () = let k = Sys.opaque_identity 7 in stub (fun x -> x + k)
let test i = fire i = i + 7

let () = run ~many:200000 test
