(* 64 threads that allocate and use channels, under a timer whose handler allocates too. *)
let[@inline never] work sum =
  let null = open_out "/dev/null" in
  for _ = 1 to 10 do
    let length = List.length (List.init 2000 Option.some) in
    sum := !sum + length;
    output_string null (string_of_int length);
    flush null;
    Thread.yield ()
  done;
  close_out null

let set_timer seconds =
  ignore (Unix.setitimer ITIMER_REAL { it_interval = seconds; it_value = seconds })

let () =
  Sys.set_signal Sys.sigalrm (Signal_handle (fun n -> ignore (List.init 100 (fun _ -> ref n))));
  set_timer 0.002;
  let sums = List.init 64 (fun _ -> ref 0) in
  List.iter Thread.join (List.map (Thread.create work) sums);
  set_timer 0.;
  print_int (List.fold_left (fun total sum -> total + !sum) 0 sums)
