(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Stubs give C blocks to the runtime, and keep no pointer to them. Those named keep_* are right.
   Each of the others leaks one block in a call, which the runtime once had or was only shown.
   Usage: prog BYTES, of a buffer that the runtime is then shown. *)
type custom

external keep_registered : unit -> unit = "keep_registered"
external keep_in_value : unit -> custom = "keep_in_value"
external keep_for_finaliser : unit -> custom = "keep_for_finaliser"
external keep_for_late_finaliser : unit -> custom = "keep_for_late_finaliser"
external keep_in_changed_table : bool -> custom = "keep_in_changed_table"
external show_buffer : int -> unit = "show_buffer"
external keep_code : unit -> unit = "keep_code"
external keep_wrapped_code : unit -> nativeint = "keep_wrapped_code"
external keep_frames : unit -> unit = "keep_frames"
external keep_in_tables : unit -> unit = "keep_in_tables"
external keep_name : in_channel -> unit = "keep_name"
external keep_in_state : unit -> unit = "keep_in_state"
external keep_in_variable : unit -> unit = "keep_in_variable"
external lose_with_value : unit -> custom = "lose_with_value"
external lose_after_finaliser : unit -> custom = "lose_after_finaliser"
external lose_code : unit -> unit = "lose_code"
external lose_table : unit -> unit = "lose_table"
external lose_name : in_channel -> unit = "lose_name"
external lose_written : out_channel -> unit = "lose_written"

(* Flushing the channels at exit may bring on a collection. *)
external exit_at_once : int -> unit = "caml_sys_exit"

let thrice f = for _ = 1 to 3 do ignore (Sys.opaque_identity (f ())) done [@@inline never]
let values = ref []

let name_and_close () =
  let channel = open_in "/dev/null" in
  keep_name channel;
  close_in channel

let () =
  thrice lose_after_finaliser;
  thrice lose_code;
  Gc.full_major ();
  List.iter thrice [ keep_registered; keep_code; keep_frames; keep_in_tables; keep_in_variable ];
  thrice (fun () -> values := keep_in_value () :: !values);
  thrice keep_wrapped_code;
  keep_name stdin;
  keep_in_state ();
  thrice lose_table;
  thrice (fun () -> lose_name stdin);
  let output = open_out "/dev/null" in
  thrice (fun () -> lose_written output);
  thrice keep_for_late_finaliser;
  Gc.minor ();
  (* No collection comes after these. *)
  let collections = (Gc.quick_stat ()).minor_collections in
  thrice name_and_close;
  thrice keep_for_finaliser;
  values := keep_in_changed_table true :: !values;
  thrice (fun () -> keep_in_changed_table false);
  thrice lose_with_value;
  show_buffer (int_of_string Sys.argv.(1));
  at_exit (fun () -> ignore (Sys.opaque_identity (!values, output)));
  assert ((Gc.quick_stat ()).minor_collections = collections);
  exit_at_once 0
