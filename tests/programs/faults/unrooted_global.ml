(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : (int -> int) -> unit = "stub_bad"
external stub_good : (int -> int) -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

external fire : int -> int = "fire"
let test i = stub (fun x -> x + i); other_work (); fire 1 = i + 1

let () = run ~many:200000 test
