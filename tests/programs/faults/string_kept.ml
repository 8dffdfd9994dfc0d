(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> unit = "stub_bad"
external stub_good : string -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

external doc_length : unit -> int = "doc_length"
let () = stub (String.make 11 'd')
let test _ = doc_length () = 11

let () = run ~many:200000 test
