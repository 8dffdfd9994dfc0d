(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

(* A second thread that allocates whenever it gets the runtime. *)
let stop = ref false
let neighbour = Thread.create (fun () ->
  while not !stop do for _ = 1 to 2000 do other_work () done; Thread.yield () done) ()
let () = at_exit (fun () -> stop := true; Thread.join neighbour)

external stub_bad : unit -> bool = "stub_bad" [@@noalloc] (* FAULT *)
external stub_good : unit -> bool = "stub_good"

let test i =
  let held = Sys.opaque_identity (ref i) in
  let ready = if bad then stub_bad () else stub_good () in
  ready && !held = i

let () = run ~many:150 test
