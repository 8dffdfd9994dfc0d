(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

external stub_bad : string -> bytes -> int -> unit = "stub_bad"
external stub_good : string -> bytes -> int -> unit = "stub_good"
let stub = if bad then stub_bad else stub_good

let kept = Queue.create ()
let test i = let b = Bytes.make 64 'z' in let u = stub "abc" b 8 in if i mod 100 = 1 then Queue.add u kept; Bytes.get b 8 = 'a'

let () = run ~many:200000 test
