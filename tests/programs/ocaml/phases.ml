(* Work for every phase of the major collector, in slices and in whole cycles. *)
let table = Weak.create 20_000
let live = Array.init 20_000 (fun i -> Some i)

let () =
  for round = 1 to 10 do
    for i = 0 to Array.length live - 1 do
      live.(i) <- Some (round + i);
      Weak.set table i (Some live.(i))
    done
  done;
  Gc.full_major ();
  Gc.compact ();
  Printf.printf "compactions=%d\n" (Gc.quick_stat ()).Gc.compactions;
  exit 0 (* or old bytecode runtimes print no counters *)
