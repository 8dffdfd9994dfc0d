(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> string = "stub_bad"
external stub_good : string -> string = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = let k = string_of_int i in String.sub (stub k) 0 (String.length k) = k

let () = run ~many:200000 test
