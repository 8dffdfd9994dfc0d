(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Keeps about as many megabytes of records in a table as the argument says, and replaces a quarter
   of them. Then prints the CPU seconds of one call to [checkpoint], where a tool can dump. *)
type entry = { name : string; weights : float array; links : int list }

let bytes_per_entry = 256

let entry key =
  { name = String.make 20 'e'; weights = Array.make 8 (float key); links = [ key; key + 1; key + 2 ] }

let[@inline never] checkpoint table = Hashtbl.length table

let () =
  let entries = int_of_string Sys.argv.(1) * 1_000_000 / bytes_per_entry in
  let table = Hashtbl.create 16 in
  for key = 0 to entries - 1 do Hashtbl.add table key (entry key) done;
  for n = 1 to entries / 4 do Hashtbl.replace table (n * 7919 mod entries) (entry n) done;
  let before = Sys.time () in
  ignore (Sys.opaque_identity (checkpoint table));
  Printf.printf "%f\n" (Sys.time () -. before);
  ignore (Sys.opaque_identity table)
