(* Allocates, mutates, raises and calls C, until it has taken as many samples as its argument says. *)
external start_sampling : int -> unit = "start_sampling"
external is_sampling : unit -> bool = "is_sampling"

module M = Map.Make (String)

let () =
  start_sampling (int_of_string Sys.argv.(1));
  let table = Hashtbl.create 16 and round = ref 0 in
  while is_sampling () do
    incr round;
    let keys = List.init 20 (fun i -> string_of_int (!round + i)) in
    let map = List.fold_left (fun map key -> M.add key keys map) M.empty keys in
    (try ignore (M.find "" map) with Not_found -> ());
    Hashtbl.replace table (!round land 1023) (map, List.init 500 (fun i -> (i, i)))
  done
