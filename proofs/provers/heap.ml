(* Frama-C overrides OCAMLRUNPARAM with a small minor heap, and then spends a third of its time
   collecting garbage. This module is loaded after it has done so. *)
let () = Gc.set { (Gc.get ()) with minor_heap_size = 4 * 1024 * 1024; space_overhead = 400 }
