(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A large block leaks. The program then runs as many instructions as there are bytes below it, and
   ends in the handler of a signal. Usage: prog raise|fault *)
type handle

external leaky : unit -> handle = "open_leaky"
external spin_and_end : bool -> unit = "spin_and_end"

let drop () = ignore (Sys.opaque_identity (leaky ())) [@@inline never]

let () =
  drop ();
  Gc.full_major ();
  spin_and_end (Sys.argv.(1) = "fault")
