(* Control flow that a shadow stack must follow. Each burn is one unit beneath its callers. *)
external call_back : (unit -> unit) -> unit = "stub_call_back"
external raise_from_c : unit -> unit = "stub_raise"

let[@inline never] burn () = for i = 1 to 300_000 do ignore (Sys.opaque_identity i) done
let[@inline never] keep_frame () = Sys.opaque_identity ()

let[@inline never] raises () = burn (); raise Exit
let[@inline never] raises_quietly () = burn (); raise_notrace Exit
let[@inline never] passes_on f = f (); keep_frame ()
let[@inline never] catches () =
  (try passes_on raises with Exit -> burn ());
  (try passes_on raises_quietly with Exit -> burn ());
  (try passes_on raise_from_c with Failure _ -> burn ());
  (try passes_on (fun () -> [| () |].(Sys.opaque_identity 1)) with Invalid_argument _ -> burn ());
  keep_frame ()

let[@inline never] rec even n = if n = 0 then burn () else odd (n - 1)
and[@inline never] odd n = even (n - 1)
let[@inline never] tail_calls () = even 20_000; burn (); keep_frame ()

let[@inline never] called_back () = burn (); keep_frame ()
let[@inline never] calls_c () =
  call_back called_back;
  (try call_back raises with Exit -> burn ());
  keep_frame ()

let[@inline never] rec deep n = if n = 0 then (burn (); 0) else 1 + deep (n - 1)
let[@inline never] recurses () = ignore (deep 100_000); burn (); keep_frame ()

let[@inline never] first_of_two a b = burn (); a + b
let[@inline never] second_of_two a b = burn (); a - b
let[@inline never] apply_two f = 1 + f 1 2
let[@inline never] nested a b = apply_two second_of_two + a + b
let[@inline never] applies () = apply_two first_of_two + apply_two nested

let[@inline never] last () = burn (); keep_frame ()

let () =
  Printexc.record_backtrace (Array.length Sys.argv > 1);
  catches ();
  tail_calls ();
  calls_c ();
  recurses ();
  ignore (applies ());
  last ()
