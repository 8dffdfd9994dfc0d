(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> unit = "stub_bad"
external stub_good : string -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

external init : string -> unit = "init"
external get : unit -> string = "get"
let () = init (String.make 3 'i')
let test i = let s = string_of_int i in stub s; other_work (); get () == s

let () = run ~many:200000 test
