(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> int = "stub_bad"
external stub_good : unit -> int = "stub_good"
let stub = if bad then stub_bad else stub_good

let kept = ref []
let test i = let n = stub () in if i mod 100 = 1 then kept := n :: !kept; n > 0

let () = run ~many:200000 test
