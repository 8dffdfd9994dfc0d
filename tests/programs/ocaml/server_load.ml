(* Loads server.ml, one request at a time. Arguments: the port, the seconds of each stage, and the
   stages, each of them light, heavy or idle. It prints when each stage began and ended. *)
let () =
  let port = int_of_string Sys.argv.(1) and seconds = float_of_string Sys.argv.(2) in
  let replies, requests = Unix.open_connection (ADDR_INET (Unix.inet_addr_loopback, port)) in
  let run stage =
    let began = Unix.gettimeofday () in
    let deadline = began +. seconds in
    if stage = "idle" then Unix.sleepf seconds;
    while Unix.gettimeofday () < deadline do
      Printf.fprintf requests "%s\n%!" stage;
      ignore (input_line replies)
    done;
    Printf.printf "%s %.3f %.3f\n%!" stage began deadline
  in
  Array.iteri (fun i stage -> if i > 2 then run stage) Sys.argv
