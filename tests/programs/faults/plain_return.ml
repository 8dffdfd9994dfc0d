(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> int = "stub_bad"
external stub_good : string -> int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = if i = 3 then stub "" = -1 else stub "a" = 97

let () = run ~many:200000 test
