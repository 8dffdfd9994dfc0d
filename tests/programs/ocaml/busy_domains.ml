(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* 77 handles leak, and the program exits while two other domains, which hold 15 each, collect.
   It takes the stubs of endings/. *)
type handle

external leaky : unit -> handle = "open_leaky"
external kept : unit -> handle = "open_kept"

let rounds = Atomic.make 0
let started = Atomic.make 0

let rec churn held =
  if Atomic.fetch_and_add rounds 1 mod 8 = 0 then Gc.minor ();
  churn (List.rev_map (fun handle -> Option.map Fun.id handle) held)

let work () =
  let held = List.init 15 (fun _ -> Some (kept ())) in
  Atomic.incr started;
  churn held

let () =
  for _ = 1 to 77 do ignore (Sys.opaque_identity (leaky ())) done;
  for _ = 1 to 2 do ignore (Domain.spawn work) done;
  while Atomic.get started < 2 || Atomic.get rounds < 200 do Domain.cpu_relax () done
