(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* A domain that ends must stop the world, empty every minor heap, and finish its marking. *)
let table = Array.init 50_000 (fun i -> Some i)
let task n = List.length (List.init 50 (fun i -> n + i))
let in_own_domain n = Domain.join (Domain.spawn (fun () -> task n))

let () =
  let run = if Sys.argv.(1) = "bad" then in_own_domain else task in
  let total = ref 0 in
  for n = 1 to 150 do total := !total + run n done;
  let s = Gc.quick_stat () in
  Printf.printf "%d minors=%d majors=%d\n" (!total + Array.length table) s.minor_collections
    s.major_collections
