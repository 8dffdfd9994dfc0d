(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A stub makes a table of custom operations, which only the runtime keeps. Another stub leaks. *)
external register : unit -> unit = "register_operations"
external lose : unit -> unit = "lose_name"

let () =
  for _ = 1 to 10 do register (); lose () done;
  Gc.full_major ()
