(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Keeps a window of 20,000 records, so nearly all are promoted and then die. *)
let[@inline never] make i = (i, float_of_int i, [ i; i ])

let () =
  let window = Array.make 20_000 (make 0) in
  for i = 1 to 400_000 do window.(i mod 20_000) <- make i done;
  let first, _, _ = window.(1) in
  print_int first
