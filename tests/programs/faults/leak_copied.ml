(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : int -> string = "stub_bad"
external stub_good : int -> string = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = stub i = "item " ^ string_of_int i

let () = run ~many:20000 test
