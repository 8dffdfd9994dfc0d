(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : int -> int array = "stub_bad"
external stub_good : int -> int array = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = (stub 300).(299) = 299

let () = run ~many:20000 test
