(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* The parent only waits. Each worker spends most of its time in the collector. *)
let ring = Array.make 50_000 (0, 0)
let work () = for i = 1 to 600_000 do ring.(i mod 50_000) <- (i, i) done
let () =
  List.init 3 (fun _ -> match Unix.fork () with 0 -> work (); exit 0 | pid -> pid)
  |> List.iter (fun pid -> ignore (Unix.waitpid [] pid))
