(* Fibers that suspend, nest, grow and move between resumers. Each burn is one unit. *)
open Effect
open Effect.Deep

type _ Effect.t += Yield : unit t | Outer : unit t | Nobody : unit t

let[@inline never] burn () = for i = 1 to 300_000 do ignore (Sys.opaque_identity i) done
let[@inline never] keep_frame () = Sys.opaque_identity ()

let saved : (unit, unit) continuation option ref = ref None
let[@inline never] on_yield k = burn (); saved := Some k

let[@inline never] start body =
  try_with body ()
    { effc = (fun (type a) (e : a t) ->
        match e with Yield -> Some (fun (k : (a, _) continuation) -> on_yield k) | _ -> None) }

let take () = let k = Option.get !saved in saved := None; k
let[@inline never] first_resumer () = continue (take ()) (); keep_frame ()
let[@inline never] second_resumer () = continue (take ()) (); keep_frame ()
let[@inline never] cancels () = (try discontinue (take ()) Exit with Exit -> burn ()); keep_frame ()
let[@inline never] between () = burn (); keep_frame ()

let[@inline never] rec deep n = if n = 0 then (perform Yield; burn (); 0) else 1 + deep (n - 1)
let[@inline never] generator () = burn (); perform Yield; burn (); ignore (deep 50_000); burn (); keep_frame ()
let[@inline never] cancelled () = perform Yield; burn (); keep_frame ()

let[@inline never] innermost () = burn (); perform Outer; burn (); keep_frame ()
let[@inline never] middle () = start innermost; burn (); keep_frame ()
let[@inline never] on_outer k = burn (); continue k ()
let[@inline never] nests () =
  try_with middle ()
    { effc = (fun (type a) (e : a t) ->
        match e with Outer -> Some (fun (k : (a, _) continuation) -> on_outer k) | _ -> None) };
  keep_frame ()

let[@inline never] unhandled () = (try perform Nobody with Unhandled _ -> burn ()); keep_frame ()

let[@inline never] chatter () = for _ = 1 to 1000 do perform Outer done
let[@inline never] many_switches () =
  try_with chatter ()
    { effc = (fun (type a) (e : a t) ->
        match e with Outer -> Some (fun (k : (a, _) continuation) -> continue k ()) | _ -> None) }

let[@inline never] last () = burn (); keep_frame ()

let () =
  start generator;
  between ();
  first_resumer ();
  between ();
  second_resumer ();
  start cancelled;
  cancels ();
  nests ();
  start unhandled;
  many_switches ();
  last ()
