(* Runs out of stack while it allocates: three times with a handler, and then without. *)
let[@inline never] rec forever n = let cell = Some n in cell :: forever (n + 1)

let () =
  for _ = 1 to 3 do try ignore (forever 0) with Stack_overflow -> print_endline "caught" done;
  ignore (forever 0)
