(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> Obj.t = "stub_bad"
external stub_good : unit -> Obj.t = "stub_good"
let stub = if bad then stub_bad else stub_good

external step : Obj.t -> int = "step"
external finish : Obj.t -> unit = "finish"
let test _ = let s = stub () in other_work (); let n = step s in finish s; n = 1

let () = run ~many:200000 test
