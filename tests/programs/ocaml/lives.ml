(* Structures of known size and lifetime. Garbage lies between their cells, so compaction moves them. *)
let[@inline never] stays i rest = i :: rest
let[@inline never] dropped i rest = (i, i) :: rest
let[@inline never] dies_young i = Sys.opaque_identity (ref i)
let[@inline never] on_the_stack i rest = i :: rest

let planted = ref []
let filler = ref []

let () =
  let local = ref [] in
  for i = 1 to 100_000 do
    planted := stays i !planted;
    filler := dropped i !filler;
    if i <= 1000 then local := on_the_stack i !local;
    ignore (dies_young i)
  done;
  Gc.full_major ();
  filler := [];
  Gc.compact ();
  Gc.full_major ();
  if Sys.opaque_identity true then exit 0;
  print_int (List.length !local)
