(* Every way that ML code has of leaving a function, with one unit of work at each point of interest. *)
val burn = _import "burn_unit" : unit -> unit;
exception Bottom

fun down 0 = raise Bottom | down 1000000000 = 0 | down n = 1 + down (n - 1)

fun even 0 = (burn (); 0) | even n = 1 + odd (n - 1) + (if n < 0 then even (n + 1) else 0)
and odd 0 = 0 | odd n = 2 + even (n - 1) + (if n < 0 then odd (n + 1) else 0)

fun yield () = MLton.Thread.switch (fn self =>
  MLton.Thread.prepare (MLton.Thread.new (fn () =>
    MLton.Thread.switch (fn _ => MLton.Thread.prepare (self, ()))), ()))
fun switcher 0 = (yield (); burn (); 0) | switcher n = 1 + switcher (n - 1)
fun outer 0 = switcher 10 + switcher 20 | outer n = 1 + outer (n - 1)

val depth = valOf (Int.fromString (hd (CommandLine.arguments ())))
val a = down depth handle Bottom => (burn (); 0)
val b = even (2 * depth) + even 2 + odd 3
val c = outer 5
val () = (burn (); print (Int.toString (a + b + c) ^ "\n"); Posix.Process.exit 0w7)
