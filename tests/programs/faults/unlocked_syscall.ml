(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> bool = "stub_bad"
external stub_good : string -> bool = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = stub (String.make 1 '.')

let () = run ~many:20000 test
