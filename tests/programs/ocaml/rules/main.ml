(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Calls each stub three times, on young values. Usage: prog bad|good *)
external reads_stale : bool -> int * int -> unit = "reads_stale"
external copies_from_stale : bool -> string -> unit = "copies_from_stale"
external has_stale_copied : bool -> string -> unit = "has_stale_copied"
external stores_stale : bool -> unit -> unit = "stores_stale"
external initialises_with_stale : bool -> unit -> unit = "initialises_with_stale"
external returns_stale : bool -> unit -> string = "returns_stale"
external stale_after_callback : bool -> (unit -> unit) -> int * int -> unit = "stale_after_callback"
external reads_unlocked : bool -> string -> int = "reads_unlocked"
external calls_runtime_unlocked : bool -> string -> int = "calls_runtime_unlocked"
external system_call_unlocked : bool -> bytes -> int = "system_call_unlocked"
external frees_the_cell_of_a_root : bool -> (unit -> int) -> unit = "frees_the_cell_of_a_root"
external loses_a_root : bool -> (unit -> int) -> unit = "loses_a_root"
external builds_a_tree : Obj.t -> (Obj.t -> Obj.t) -> int -> Obj.t = "builds_a_tree"

let wrong = Sys.argv.(1) = "bad"

(* The argument then lies further into the minor heap than the stub allocates after a collection. *)
let half_fill () =
  Gc.minor ();
  for _ = 1 to 1500 do ignore (Sys.opaque_identity (Bytes.create 800)) done

let[@inline never] round i =
  half_fill (); reads_stale wrong (i, i);
  half_fill (); copies_from_stale wrong (String.make 40 'a');
  half_fill (); has_stale_copied wrong (String.make 1000 'a');
  half_fill (); stores_stale wrong ();
  half_fill (); initialises_with_stale wrong ();
  half_fill (); ignore (returns_stale wrong ());
  half_fill (); stale_after_callback wrong Gc.minor (i, i);
  ignore (reads_unlocked wrong (String.make 10 'a'));
  ignore (calls_runtime_unlocked wrong (String.make 10 'a'));
  ignore (system_call_unlocked wrong (Bytes.create 16));
  loses_a_root wrong (fun () -> i)

let () =
  for i = 1 to 3 do round i done;
  Gc.set { (Gc.get ()) with minor_heap_size = 4096 };
  let wrap x = if Random.int 50 = 0 then Gc.minor (); Obj.repr (ref x, ref (ref x)) in
  for i = 1 to 300 do ignore (builds_a_tree (Obj.repr (ref i)) wrap (i mod 10)) done;
  (* No major cycle may start once a root is in freed memory. *)
  Gc.full_major ();
  frees_the_cell_of_a_root wrong (fun () -> 0)
