(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Does next to nothing but collect. *)
let kept = List.init 100_000 Fun.id

let () =
  for _ = 1 to 30 do Gc.full_major () done;
  print_string (if kept = [] then "" else "done")
