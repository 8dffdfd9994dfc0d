(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* The same light work: on one domain, beside seven idle domains, or split over waves of four. *)
let[@inline never] pair i = Sys.opaque_identity (i, i + 1)
let[@inline never] work n = for i = 1 to n do ignore (pair i) done
let total = 4_800_000
let () = match Sys.argv.(1) with
  | "alone" -> work total
  | "pool" ->
    let gate = Mutex.create () in
    Mutex.lock gate;
    let pool = List.init 7 (fun _ -> Domain.spawn (fun () -> Mutex.lock gate; Mutex.unlock gate)) in
    work total;
    Mutex.unlock gate;
    List.iter Domain.join pool
  | _ ->
    for _ = 1 to 30 do
      List.iter Domain.join (List.init 4 (fun _ -> Domain.spawn (fun () -> work (total / 120))))
    done
