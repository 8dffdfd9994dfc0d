(* Collects before and after a fork. *)
let collect n = for _ = 1 to n do ignore (Sys.opaque_identity (ref n)); Gc.minor () done

let () =
  collect 30;
  if Unix.fork () = 0 then collect 7 else ignore (Unix.wait ())
