(* SPDX-License-Identifier: GPL-2.0-or-later *)
type table

external deleted : unit -> table = "table_deleted"
external without_destructor : unit -> table = "table_without_destructor"

let[@inline never] both () = (deleted (), without_destructor ())
let kept = ref []

let () =
  kept := [ both (); both () ];
  for _ = 1 to 50 do ignore (Sys.opaque_identity (both ())) done;
  Gc.full_major ()
