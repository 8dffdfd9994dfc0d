(* OCaml code that starts beneath the collector: finalisers, an alarm and a signal handler. *)
let[@inline never] burn () = for i = 1 to 100_000 do ignore (Sys.opaque_identity i) done
let[@inline never] keep_frame () = Sys.opaque_identity ()

let[@inline never] finaliser _ = burn (); keep_frame ()
let[@inline never] alarm () = burn (); keep_frame ()
let[@inline never] handler _ = burn (); keep_frame ()

let () =
  Sys.set_signal Sys.sigusr1 (Signal_handle handler);
  ignore (Gc.create_alarm alarm);
  for i = 1 to 10 do
    Gc.finalise finaliser (ref i);
    Unix.kill (Unix.getpid ()) Sys.sigusr1;
    for _ = 1 to 20 do ignore (Sys.opaque_identity (List.init 5000 Option.some)) done
  done;
  Gc.full_major ()
