(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A large minor heap ends up full of garbage, but for 3,000 words that only C's hook keeps. C also
   has constants that look like addresses in that heap. *)
external keep : int list -> unit = "keep"

let[@inline never] rec dropped n acc = if n = 0 then acc else dropped (n - 1) (n :: acc)
let[@inline never] rec kept n acc = if n = 0 then acc else kept (n - 1) (n :: acc)

let () =
  Gc.set { (Gc.get ()) with minor_heap_size = 4 * 1024 * 1024 };
  print_int (List.length (dropped 1_300_000 []));
  keep (kept 1000 [])
