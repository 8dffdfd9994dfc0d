(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Every buffer leaks. Marshal has last worked in that memory: either a stub lent it the buffer, or
   it freed a buffer of its own, and malloc then used the place again. *)
type buffer

external small_buffer : unit -> buffer = "small_buffer"
external scratch_for_output : string list -> buffer = "scratch_for_output"
external scratch_for_input : string -> buffer = "scratch_for_input"

let drop make n = for _ = 1 to n do ignore (Sys.opaque_identity (make ())) done [@@inline never]

let () =
  let data = List.init 20 (fun n -> String.make (10 * n) 'x') in
  let text = Marshal.to_string data [] in
  if Sys.argv.(1) = "lent" then begin
    drop (fun () -> scratch_for_output data) 1;
    drop (fun () -> scratch_for_input text) 1
  end
  else begin
    let output = open_out_bin "data" in
    output_string output text;
    close_out output;
    assert (input_value (open_in_bin "data") = data);
    drop small_buffer 2000
  end;
  Gc.minor ()
