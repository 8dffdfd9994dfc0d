(* Mostly calls to small C stubs, of each kind. Argument: the number of rounds. *)
type counter
external create : int -> counter = "counter_create"
external add : counter -> int -> unit = "counter_add" [@@noalloc]
external describe : counter -> string = "counter_describe"
external checksum : string -> int = "text_checksum"

let () =
  let sum = ref 0 in
  for i = 1 to int_of_string Sys.argv.(1) do
    let counter = create i in
    for j = 1 to 8 do add counter j done;
    sum := !sum + checksum (describe counter)
  done;
  Printf.printf "%d\n" !sum
