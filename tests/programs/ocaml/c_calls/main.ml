(* Mostly calls to small C stubs, of each kind. Usage: prog ROUNDS [keep] *)
type counter
external create : int -> counter = "counter_create"
external add : counter -> int -> unit = "counter_add" [@@noalloc]
external describe : counter -> string = "counter_describe"
external checksum : string -> int = "text_checksum"

let kept = ref []
let keeps = Array.length Sys.argv > 2

let () =
  let sum = ref 0 in
  for i = 1 to int_of_string Sys.argv.(1) do
    let counter = create i in
    if keeps then kept := counter :: !kept;
    for j = 1 to 8 do add counter j done;
    sum := !sum + checksum (describe counter)
  done;
  Printf.printf "%d\n" !sum
