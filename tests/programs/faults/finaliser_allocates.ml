(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : unit -> Obj.t = "stub_bad"
external stub_good : unit -> Obj.t = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = ignore (Sys.opaque_identity (stub ())); if i = 5 then Gc.full_major (); true

let () = run ~many:50000 test
