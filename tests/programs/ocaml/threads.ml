(* Threads that allocate while a timer interrupts them. *)
let[@inline never] work () =
  for _ = 1 to 100 do ignore (Sys.opaque_identity (List.init 5000 Option.some)) done

let () =
  Sys.set_signal Sys.sigalrm (Signal_handle ignore);
  ignore (Unix.setitimer ITIMER_REAL { it_interval = 0.002; it_value = 0.002 });
  List.iter Thread.join (List.init 4 (fun _ -> Thread.create work ()));
  ignore (Unix.setitimer ITIMER_REAL { it_interval = 0.; it_value = 0. });
  print_string "done"
