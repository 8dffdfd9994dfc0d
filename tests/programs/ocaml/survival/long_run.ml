(* A steady state. Each round computes, promotes, and drops a Bigarray and a finaliser. *)
let[@inline never] compute seed =
  let x = ref seed in
  for _ = 1 to 10_000 do
    for _ = 1 to 10 do x := (((!x * 5) + 1) lxor (!x lsr 7) * 3) lxor (!x lsr 11) done
  done;
  !x

let () =
  let recent = Array.make 100 [] and state = ref 1 in
  for round = 1 to int_of_string Sys.argv.(1) do
    state := compute !state;
    recent.(round mod 100) <- List.init 1000 Option.some;
    Gc.finalise ignore (Bigarray.Array1.create Bigarray.char Bigarray.c_layout 1000)
  done;
  print_int !state
