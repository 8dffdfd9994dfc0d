(* Keeps so many mebibytes alive: a quarter in promoted blocks, the rest in large ones. *)
let mebibyte () =
  (List.init 1024 (fun n -> Array.make 28 n), Array.make 32_768 0, Bytes.make 524_288 'x')

let () =
  let kept = Array.init (int_of_string Sys.argv.(1)) (fun _ -> mebibyte ()) in
  Gc.major ();
  at_exit (fun () -> print_int (Array.length kept))
