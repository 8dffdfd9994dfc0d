(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> Obj.t * string = "stub_bad"
external stub_good : unit -> Obj.t * string = "stub_good"
let stub = if bad then stub_bad else stub_good

external hits : Obj.t -> int = "hits"
let test _ = hits (fst (stub ())) = 1

let () = run ~many:1000000 test
