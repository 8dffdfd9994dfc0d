(* Each stub of fates.c makes objects with one known fate. An argument picks how the program ends. *)
type t = MLton.Pointer.t
val makeFreed = _import "make_freed" : unit -> t;
val makeKept = _import "make_kept" : unit -> t;
val makeCached = _import "make_cached" : unit -> t;
val makeNested = _import "make_nested" : unit -> t;
val makeInner = _import "make_inner" : unit -> t;
val makeInto = _import "make_into" : t ref -> unit;
val makeShared = _import "make_shared" : unit -> t;
val makeOnThread = _import "make_on_thread" : unit -> t;
val release = _import "release" : t -> unit;
val look = _import "look" : t -> unit;
val quit = _import "quit" : unit -> unit;

fun times (n, f) = if n = 0 then () else (f (); times (n - 1, f))
fun ends how = CommandLine.arguments () = [how]

val () = times (50, fn () =>
  MLton.Finalizable.addFinalizer (MLton.Finalizable.new (makeFreed ()), release))

(* These stay within the reach of ML, in a list and in a vector of records. *)
val kept = ref (List.tabulate (4, fn _ => makeKept ()))
val records = ref (Vector.tabulate (3, fn i => (Int.toString i, makeKept ())))
val () = (_export "look_at_all" public : (unit -> unit) -> unit;) (fn () =>
  (List.app look (!kept); Vector.app (fn (name, p) => (print name; look p)) (!records)))

(* So do these, on the stack of a thread that never runs again. *)
val parked : MLton.Thread.Runnable.t option ref = ref NONE
fun park back =
  let val p = makeOnThread ()
  in MLton.Thread.switch (fn self =>
       (parked := SOME (MLton.Thread.prepare (self, ())); MLton.Thread.prepare (back, ())));
     look p
  end
val () = MLton.Thread.switch (fn back => MLton.Thread.prepare (MLton.Thread.new park, back))
val () = (_export "wake" public : (unit -> unit) -> unit;) (fn () =>
  MLton.Thread.switch (fn _ => valOf (!parked)))

val () = times (5, fn () => look (makeCached ()))

(* The heap still holds these at the end, but as garbage. *)
val () = List.app look (List.tabulate (6, fn _ => makeNested ()))
val () = times (2, fn () => look (makeInner ()))
val () = times (8, fn () => let val r = ref MLton.Pointer.null in makeInto r; look (!r) end)

val () = if ends "twice" then let val p = makeShared () in release p; release p end else ()
val () = if ends "quit" then quit () else ()
