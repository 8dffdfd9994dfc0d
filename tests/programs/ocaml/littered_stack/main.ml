(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A handle is dropped, and copies of it are left on the C stack. A long minor collection follows.
   It promotes a chain of blocks of one field, which ends in the only reference to another handle. *)
type handle

external leaky : unit -> handle = "open_leaky"
external kept : unit -> handle = "open_kept"

type chain = End of handle | Link of chain

let rec lengthen chain n = if n = 0 then chain else lengthen (Link chain) (n - 1)
let drop () = ignore (Sys.opaque_identity (leaky ())) [@@inline never]
let saved = ref None

let () =
  let chain = lengthen (End (kept ())) 60_000 in
  drop ();
  Gc.minor ();
  saved := Some chain
