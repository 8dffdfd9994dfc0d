(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* Two fibers take turns at one line, 1 to 3. [early] resumes them at first, and then [late]. *)
open Effect.Deep
type _ Effect.t += Yield : unit Effect.t
let waiting : (unit, unit) continuation Queue.t = Queue.create ()
let[@inline never] make i = Sys.opaque_identity (Some i)
let[@inline never] light () = while true do for i = 1 to 100 do ignore (make i) done; Effect.perform Yield done
let[@inline never] heavy () = while true do for i = 1 to 300 do ignore (make i) done; Effect.perform Yield done
let effc : type a. a Effect.t -> ((a, unit) continuation -> unit) option = function
  | Yield -> Some (fun k -> Queue.add k waiting)
  | _ -> None
let[@inline never] early n = for _ = 1 to n do continue (Queue.take waiting) () done
let[@inline never] late n = for _ = 1 to n do continue (Queue.take waiting) () done
let () = List.iter (fun f -> try_with f () { effc }) [ light; heavy ]; early 4000; late 6000
