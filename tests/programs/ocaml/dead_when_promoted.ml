(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* In each round, each function makes boxes that only an old array points to. If that array is
   dropped before the minor collection, they are promoted dead. It prints how many words were. *)
let[@inline never] always i = Some i
let[@inline never] never i = Some i
let[@inline never] early i = Some i
let[@inline never] half i = Some i
let[@inline never] rarely i = Some i
let[@inline never] briefly i = Some i

let rounds = int_of_string Sys.argv.(1)
let boxes = 300 (* so the array is too large for the minor heap *)
let kept = Array.make 6 [||]
let dead_words = Array.make 6 0

let[@inline never] fill slot make is_dead =
  let array = Array.make boxes None in
  for i = 0 to boxes - 1 do array.(i) <- make i done;
  if is_dead then dead_words.(slot) <- dead_words.(slot) + (2 * boxes) else kept.(slot) <- array

let () =
  for round = 1 to rounds do
    fill 0 always true;
    fill 1 never false;
    fill 2 early (round <= rounds / 5);
    fill 3 half (round > rounds / 2);
    fill 4 rarely (Hashtbl.hash round mod 16 = 0);
    fill 5 briefly (round <= 3);
    Gc.minor ()
  done;
  List.iteri
    (fun slot name -> Printf.printf "%s %d\n" name dead_words.(slot))
    [ "always"; "never"; "early"; "half"; "rarely"; "briefly" ]
