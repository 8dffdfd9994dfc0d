(* Runs out of stack, and goes on. *)
let[@inline never] burn () = for i = 1 to 3_000_000 do ignore (Sys.opaque_identity i) done
let[@inline never] rec forever n = 1 + forever (n + 1)
let[@inline never] last () = burn (); print_string "survived"
let () = (try ignore (forever 0) with Stack_overflow -> ()); last ()
