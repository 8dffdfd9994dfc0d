(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> float array option array = "stub_bad"
external stub_good : unit -> float array option array = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = Array.for_all (fun x -> x = Some [||]) (stub ())

let () = run ~many:200000 test
