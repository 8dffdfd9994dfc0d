(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> unit = "stub_bad"
external stub_good : unit -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ = try stub (); false with Not_found -> true

let () = run ~many:20000 test
