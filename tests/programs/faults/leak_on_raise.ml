(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> int = "stub_bad"
external stub_good : string -> int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = try ignore (stub "12x"); false with Failure _ -> true

let () = run ~many:20000 test
