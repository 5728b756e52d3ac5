(* Takes out of Frama-C the waste that no option reaches. None of it changes a goal. *)

(* Frama-C overrides OCAMLRUNPARAM with a small minor heap, and then spends a third of its time
   collecting garbage. This module is loaded after it has done so. *)
let () = Gc.set { (Gc.get ()) with minor_heap_size = 4 * 1024 * 1024; space_overhead = 400 }
let () = Printexc.record_backtrace false

(* Frama-C looks at its prover every 50 ms, which is longer than most goals take. *)
let () = Task.on_idle := fun busy -> while busy () do Unix.sleepf 0.004 done

(* WP starts Why3 afresh for each function, which would read its whole library again. *)
let () =
  let parsed = Hashtbl.create 31 in
  let read_once env path file channel =
    if not (Hashtbl.mem parsed file) then
      Hashtbl.add parsed file (Why3.Lexer.read_channel env path file channel);
    Hashtbl.find parsed file in
  Why3.Env.register_format ~desc:"WhyML, read once" Why3.Pmodule.mlw_language "whyml-once"
    ["mlw"; "why"] read_once
