(* Rounds of eight domains that allocate, finalise, make Bigarrays and ask for collections. *)
let[@inline never] work n () =
  let kept = List.init 20_000 Option.some in
  for _ = 1 to 20 do
    Gc.finalise ignore (Bigarray.Array1.create Bigarray.char Bigarray.c_layout 1000)
  done;
  if n = 1 then Gc.full_major () else if n = 2 then Gc.compact ();
  List.length kept

let () =
  for _ = 1 to int_of_string Sys.argv.(1) do
    let others = List.init 7 (fun n -> Domain.spawn (work (n + 1))) in
    print_int (List.fold_left (fun sum domain -> sum + Domain.join domain) (work 0 ()) others)
  done
