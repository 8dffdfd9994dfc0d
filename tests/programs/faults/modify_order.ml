(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : int -> string * int = "stub_bad"
external stub_good : int -> string * int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = let p = stub i in Obj.is_block (Obj.repr (fst p)) && p = ("name", i)

let () = run ~many:1000000 test
