(* Many fibers at once, which take turns or lie one within another. *)
open Effect.Deep

type _ Effect.t += Yield : unit Effect.t

let waiting : (unit, unit) continuation Queue.t = Queue.create ()
let sum = ref 0

let spawn task =
  try_with task ()
    { effc = (fun (type a) (event : a Effect.t) ->
        match event with
        | Yield -> Some (fun (k : (a, unit) continuation) -> Queue.push k waiting)
        | _ -> None) }

let[@inline never] task () =
  let kept = List.init 5 Fun.id in
  Effect.perform Yield;
  Effect.perform Yield;
  sum := !sum + List.length kept

let[@inline never] rec nest n =
  if n = 0 then task () else try_with nest (n - 1) { effc = (fun _ -> None) }

let () =
  let count = int_of_string Sys.argv.(2) in
  if Sys.argv.(1) = "nested" then spawn (fun () -> nest count)
  else for _ = 1 to count do spawn task done;
  if Sys.argv.(1) <> "abandoned" then
    while not (Queue.is_empty waiting) do continue (Queue.pop waiting) () done;
  print_int !sum
