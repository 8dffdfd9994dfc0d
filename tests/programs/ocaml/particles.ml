(* SPDX-License-Identifier: GPL-2.0-or-later *)
(* The README's example, whose advice is to drop the field [id]. *)
type particle = { id : int; mutable height : float; mutable speed : float }

let step p =
  p.speed <- p.speed -. 0.0981;
  p.height <- p.height +. (0.01 *. p.speed)

let () =
  let particles = Array.init 50_000 (fun i -> { id = i; height = float i; speed = 0. }) in
  for _ = 1 to 100 do Array.iter step particles done;
  Printf.printf "%.1f\n" (Array.fold_left (fun sum p -> sum +. p.height) 0. particles)
