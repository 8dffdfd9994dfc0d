(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* [churn] allocates most, and its tuples die at once. The links of [keep] stay. *)
fun churn (0, sum) = sum
  | churn (n, sum) =
      let fun tuples (0, rest) = rest | tuples (k, rest) = tuples (k - 1, (k, n, sum, real k, real n) :: rest)
      in churn (n - 1, foldl (fn ((a, b, c, d, e), s) => if d < e then (a + b + c + s) mod 1000 else s) sum (tuples (10, [])))
      end
datatype chain = End | Link of Int64.int * chain
fun keep (0, chain) = chain | keep (n, chain) = keep (n - 1, Link (Int64.fromInt n, chain))
fun total (End, sum) = sum | total (Link (n, rest), sum) = total (rest, sum + n)
fun finish (sum, chain) = print (Int64.toString (total (chain, Int64.fromInt sum)) ^ "\n")

fun steady rounds = let val chain = keep (20000, End) in finish (churn (rounds, 0), chain) end
fun leaking (0, sum, chain) = finish (sum, chain)
  | leaking (n, sum, chain) = leaking (n - 1, churn (3, sum), keep (10, chain))
fun asking (0, chain) = finish (0, chain)
  | asking (n, chain) = (MLton.GC.collect (); asking (n - 1, chain))
fun others () =
  let val chain = keep (20000, End)
      val large = Array.array (500000, chain)
      val weak = MLton.Weak.new chain
      fun deep 0 = 0 | deep n = (churn (1, n) + deep (n - 1)) mod 1000
      fun factorial 0 = 1 : IntInf.int | factorial n = IntInf.fromInt n * factorial (n - 1)
      fun visit 0 = ()
        | visit n = (MLton.Thread.switch (fn back => MLton.Thread.prepare (MLton.Thread.new (fn () =>
            (ignore (deep 300); MLton.Thread.switch (fn _ => MLton.Thread.prepare (back, ())))), ())); visit (n - 1))
  in visit 200; MLton.GC.pack (); MLton.GC.unpack (); MLton.shareAll ();
     finish (deep 50000 + IntInf.log2 (factorial 300) + (if isSome (MLton.Weak.get weak) then 1 else 0), Array.sub (large, 7))
  end
val () = case CommandLine.arguments () of
    ["leak"] => leaking (60000, 0, End)
  | ["ask"] => asking (100, keep (20000, End))
  | ["no-ask"] => asking (0, keep (20000, End))
  | ["others"] => others ()
  | _ => steady 200000
