(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

(* A second thread that allocates whenever it gets the runtime. *)
let stop = ref false
let neighbour = Thread.create (fun () ->
  while not !stop do for _ = 1 to 2000 do other_work () done; Thread.yield () done) ()
let () = at_exit (fun () -> stop := true; Thread.join neighbour)

external stub_bad : (int -> int) -> int = "stub_bad"
external stub_good : (int -> int) -> int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test i = stub (fun x -> x + i) = i + 1

let () = run ~many:150 test
