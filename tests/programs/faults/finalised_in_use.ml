(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : Obj.t -> string = "stub_bad"
external stub_good : Obj.t -> string = "stub_good"
let stub = if bad then stub_bad else stub_good

external make : unit -> Obj.t = "make"
let test _ = stub (make ()) = "a row of the result"

let () = run ~many:1000000 test
