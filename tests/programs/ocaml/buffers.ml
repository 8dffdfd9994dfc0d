(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Makes 4,000 arrays in the major heap, beside some live data. Usage: prog dropped|kept *)
let live = List.init 30_000 Fun.id
let[@inline never] buffer () = Array.make 1000 0

let () =
  let kept = ref [] in
  for _ = 1 to 4000 do
    let next = buffer () in
    kept := if Sys.argv.(1) = "kept" then next :: !kept else [ next ]
  done;
  print_int (List.length !kept + List.length live)
