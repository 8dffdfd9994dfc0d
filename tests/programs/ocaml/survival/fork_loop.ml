(* Forks again and again, with a Bigarray and young data that each child inherits. *)
let[@inline never] in_child kept = Gc.full_major (); exit (List.length kept)

let () =
  let buffer = Bigarray.Array1.create Bigarray.char Bigarray.c_layout 1000 in
  for round = 1 to int_of_string Sys.argv.(1) do
    let kept = List.init (round mod 100) Option.some in
    if Unix.fork () = 0 then in_child kept;
    assert (snd (Unix.wait ()) = WEXITED (round mod 100))
  done;
  print_int (Bigarray.Array1.dim buffer)
