(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> Obj.t = "stub_bad"
external stub_good : string -> Obj.t = "stub_good"
let stub = if bad then stub_bad else stub_good

external finish : Obj.t -> unit = "finish"
let test i = finish (stub (string_of_int i)); true

let () = run ~many:200000 test
