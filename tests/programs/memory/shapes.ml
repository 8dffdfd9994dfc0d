(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Ways to keep data, of which some leak. Usage: prog SHAPE global|local
   Each shape returns what to do at step i, and that closure is all that holds its data. *)
let steps = 40_000
let[@inline never] payload i = Array.make 80 i

let[@inline never] work i =
  let sum = ref i in
  for k = 1 to 40 do sum := !sum lxor (k * i) done;
  ignore (Sys.opaque_identity !sum)

let scatter i = Hashtbl.hash i

(* These grow for ever. *)

module Ints = Map.Make (Int)

let table () =
  let t = Hashtbl.create 16 in
  fun i -> Hashtbl.replace t i (payload i)

let map () =
  let m = ref Ints.empty in
  fun i -> m := Ints.add i (payload i) !m

let backlog () =
  let q = Queue.create () in
  fun i ->
    Queue.add (payload i) q;
    if i mod 2 = 0 then ignore (Queue.take q)

let few_keys () =
  let lists = Array.make 50 [] in
  fun i -> lists.(i mod 50) <- payload i :: lists.(i mod 50)

let table_of_lists () =
  let t = Hashtbl.create 16 in
  for key = 0 to 49 do Hashtbl.add t key (ref []) done;
  fun i ->
    let cell = Hashtbl.find t (i mod 50) in
    cell := payload i :: !cell

let vector () =
  let slots = ref [| [||] |] in
  fun i ->
    if i >= Array.length !slots then slots := Array.append !slots (Array.make i [||]);
    !slots.(i) <- payload i

let log () =
  let b = Buffer.create 16 in
  fun i -> Buffer.add_string b (String.make 400 (Char.chr (65 + (i mod 26))))

let after_loading () =
  let t = Hashtbl.create 16 in
  for i = 1 to steps / 2 do Hashtbl.replace t (-i) (payload i) done;
  fun i -> Hashtbl.add t i (payload i)

let searched () =
  let seen = ref [] in
  fun i ->
    if i mod 20 = 0 && not (List.mem_assq i !seen) then seen := (i, Bytes.create 8000) :: !seen

(* Its line allocates only when the buffer doubles. *)
let quiet_log () =
  let b = Buffer.create 16 in
  let note line = Buffer.add_string b line in
  fun i ->
    let line = String.make 400 (Char.chr (65 + (i mod 26))) in
    note line

let rounds () =
  let t = Hashtbl.create 16 in
  fun i ->
    if i mod (steps / 6) < steps / 18 && i < steps - 10 then Hashtbl.add t i (payload i)
    else ignore (Sys.opaque_identity (payload i))

let after_a_spike () =
  ignore (Sys.opaque_identity (Array.init 400 (fun _ -> Bytes.create 100_000)));
  table ()

(* These do not. *)

(* Each step turns an element of the input into one of the output. *)
let pass () =
  let input = ref (List.init (steps + 1) payload) and output = ref [] in
  fun i ->
    for _ = 1 to 10 do work i done;
    output := Array.map succ (List.hd !input) :: !output;
    input := List.tl !input

let evicting capacity () =
  let t = Hashtbl.create 16 in
  fun i ->
    Hashtbl.replace t i (payload i);
    Hashtbl.remove t (i - capacity)

let memo () =
  let t = Hashtbl.create 16 in
  fun i ->
    let key = scatter i mod (steps / 3) in
    if not (Hashtbl.mem t key) then Hashtbl.add t key (payload i)

let overwriting () =
  let m = ref Ints.empty in
  fun i -> m := Ints.add (scatter i mod (steps / 3)) (payload i) !m

let loaded_until last () =
  let t = Hashtbl.create 16 in
  fun i ->
    if i <= last then Hashtbl.add t i (payload i)
    else for k = 1 to 2 do work (Hashtbl.find t (1 + (i * k mod last))).(0) done

let filled () =
  let slots = Array.make (steps + 1) [||] in
  fun i -> slots.(i) <- payload i

let batches_ending is_end () =
  let batch = ref [] in
  fun i ->
    if is_end (i - 1) then batch := [];
    batch := payload i :: !batch

let cleared () =
  let t = Hashtbl.create 16 in
  fun i ->
    if i mod 15_000 = 0 then Hashtbl.reset t;
    Hashtbl.add t i (payload i)

let ring size () =
  let slots = Array.make size [||] in
  fun i -> slots.(i mod size) <- payload i

let window () =
  let q = Queue.create () in
  fun i ->
    Queue.add (payload i) q;
    if i > steps / 2 then ignore (Queue.take q)

let shapes =
  [ ("table", table); ("map", map); ("backlog", backlog); ("few-keys", few_keys);
    ("table-of-lists", table_of_lists); ("vector", vector); ("log", log);
    ("after-loading", after_loading); ("searched", searched);
    ("quiet-log", quiet_log); ("rounds", rounds); ("after-a-spike", after_a_spike); ("pass", pass);
    ("cache", evicting (steps / 3)); ("late-cache", evicting (steps * 4 / 5)); ("memo", memo);
    ("overwriting", overwriting);
    ("loaded", loaded_until (steps / 2)); ("long-load", loaded_until (steps * 9 / 10));
    ("filled", filled);
    ("batches", batches_ending (fun i -> i mod (steps / 4) = 0));
    ("two-batches", batches_ending (fun i -> i = steps / 2));
    ("larger-batches", batches_ending (fun i -> List.mem i [ steps / 8; steps / 4; steps / 2 ]));
    ("cleared", cleared);
    ("ring", ring (steps / 4)); ("large-ring", ring (steps * 3 / 4)); ("window", window) ]

let global = ref ignore

let () =
  let step = List.assoc Sys.argv.(1) shapes () in
  if Sys.argv.(2) = "global" then global := step;
  for i = 1 to steps do step i; work i done
