(* The gate's plug-in for Frama-C: its options, and its channel in the log. *)
include Plugin.Register (struct
    let name = "gate"
    let shortname = "gate"
    let help = "hands WP's goals to the provers"
  end)

module Provers = String_list (struct
    let option_name = "-gate-provers"
    let arg_name = "p,..."
    let help = "the provers, in the order to try them"
  end)

module Winners = String_list (struct
    let option_name = "-gate-winners"
    let arg_name = "goal:p,..."
    let help = "the prover to try first on each of these goals"
  end)

module Print = False (struct
    let option_name = "-gate-print"
    let help = "print each goal"
  end)

module Rounded = False (struct
    let option_name = "-gate-rounded"
    let help = "refuse floating-point arithmetic outside the fl_ functions"
  end)

module May_compare = String_set (struct
    let option_name = "-gate-may-compare"
    let arg_name = "f,..."
    let help = "the functions that may compare doubles in spite of -gate-rounded"
  end)
