(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* The argument names the stub that leaves a pointer to be freed again. *)
type t

external create : unit -> t = "create"
external close : t -> unit = "close_keeps_pointer"
external grow : t -> unit = "grow_keeps_pointer"

let[@inline never] misuse () =
  let first = create () in
  let neighbour = create () in
  (* After a close, the next buffer takes the same address. *)
  if Sys.argv.(1) = "grow_keeps_pointer" then (grow first; close first)
  else (close first; ignore (create ()));
  ignore (Sys.opaque_identity neighbour)

let () = misuse (); Gc.full_major ()
