(* SPDX-License-Identifier: GPL-2.0-or-later *)
open Driver

(* A second thread that allocates whenever it gets the runtime. *)
let stop = ref false
let neighbour = Thread.create (fun () ->
  while not !stop do for _ = 1 to 2000 do other_work () done; Thread.yield () done) ()
let () = at_exit (fun () -> stop := true; Thread.join neighbour)

external stub_bad : (char, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int = "stub_bad"
external stub_good : (char, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int = "stub_good"
let stub = if bad then stub_bad else stub_good

let test _ =
  let a = Bigarray.(Array1.create char c_layout 64) in
  for i = 0 to 63 do a.{i} <- '\001' done;
  stub a = 64

let () = run ~many:150 test
