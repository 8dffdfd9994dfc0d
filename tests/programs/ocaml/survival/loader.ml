(* Loads a plugin several times, and collects what each copy has left. *)
let () =
  for _ = 1 to 3 do Dynlink.loadfile_private Sys.argv.(1); Gc.full_major () done
