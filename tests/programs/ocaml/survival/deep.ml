(* Allocates on the way down a deep recursion and on the way back, then raises from the bottom. *)
let[@inline never] rec build n = if n = 0 then [] else let cell = Some n in cell :: build (n - 1)
let[@inline never] rec fail n = if n = 0 then raise Exit else 1 + fail (n - 1)

let () =
  let depth = int_of_string Sys.argv.(1) in
  print_int (List.length (build depth) + try fail depth with Exit -> 0)
