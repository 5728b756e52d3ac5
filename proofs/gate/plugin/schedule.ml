(* Hands the goals that WP has generated to the provers, the likeliest attempt first. WP itself
   records each verdict, so the order changes the time and nothing else. *)
open Wp

let run goal name =
  let prover = Option.get (VCS.parse_prover name) in
  Task.run (Task.thread (Prover.prove goal prover));
  Wpo.get_result goal prover

(* Qed simplifies a goal in place, so a second way to simplify it needs a copy. *)
let copy (goal : Wpo.t) = match goal.po_formula with
  | GoalLemma _ -> goal
  | GoalAnnot vc ->
    let fresh = Wpo.GOAL.make (Wpo.GOAL.get_descr vc.goal) in
    { goal with po_formula = GoalAnnot { vc with goal = fresh } }

(* These steps take three quarters of Qed's time, and few goals need them. *)
let simplify_fully on =
  List.iter (fun set -> set on)
    Wp_parameters.[Prune.set; Ground.set; Reduce.set; Parasite.set; FilterInit.set]

(* One quick attempt closes most goals. The other provers get the goal simplified fully. *)
let quick = "z3quick"

let attempts winner =
  let provers = quick :: Options.Provers.get () in
  let first, rest = List.partition (fun prover -> Some prover = winner) provers in
  first @ rest

let print goal = if Options.Print.get () then Options.result "%a" Wpo.pp_goal_flow goal

let prove_directly winner (goal : Wpo.t) =
  let for_quick = copy goal in
  let version prover = if prover = quick then for_quick else goal in
  let succeeds prover =
    simplify_fully (prover <> quick);
    Wpo.resolve (version prover) ||
    let result = run (version prover) prover in
    if result.verdict = Failed then Options.result "%s broke: %s" prover result.prover_errmsg;
    VCS.is_valid result in
  let found = List.find_opt succeeds (attempts winner) in
  print (Option.fold found ~none:goal ~some:version);
  found |> Option.map @@ fun prover ->
  if prover <> quick then Options.result "Winner %s: %s" goal.po_sid prover;
  if VCS.is_valid (Wpo.get_result goal Qed) then "qed" else prover

(* The gate has left WP a script for this lemma. *)
let prove_by_induction goal =
  simplify_fully true;
  Wp_parameters.Provers.set ("script" :: quick :: Options.Provers.get ());
  VC.command (Bag.list (VC.proof (Wpo.get_property goal)));
  Wp_parameters.Provers.set ["none"];
  print goal;
  if Wpo.is_proved goal then Some "induction" else None

let prove_all goals =
  let winners = Options.Winners.get () |> List.map (fun entry ->
      Scanf.sscanf entry "%s@:%s" (fun goal prover -> goal, prover)) in
  let prove (goal : Wpo.t) =
    let proof = match goal.po_formula with
      | GoalLemma _ when String.ends_with ~suffix:"_ind" goal.po_sid -> prove_by_induction goal
      | _ -> prove_directly (List.assoc_opt goal.po_sid winners) goal in
    Options.result "Goal %s: %s" goal.po_sid (Option.value proof ~default:"unproved");
    proof <> None in
  List.fold_left (fun all goal -> prove goal && all) true goals

let statement (goal : Wpo.t) = match WpPropId.unreachable_if_valid goal.po_pid with
  | OLStmt (_, statement) -> Some statement
  | OLContract _ | OLGlob _ -> None

(* A test assumes all that holds on the way to its statement. So a statement needs none of its own
   if every path to another tested statement goes through it. *)
let is_covered tests (test : Wpo.t) =
  let covers here (other : Wpo.t) = match statement other with
    | Some later -> later != here && Dominators.dominates here later
    | None -> false in
  match statement test with
  | Some here -> List.exists (covers here) tests
  | None -> false

let smoke_all tests =
  let smoke (test : Wpo.t) =
    let result = run test (List.hd (Options.Provers.get ())) in
    let place = fst (Property.location (Wpo.get_property test)) in
    Options.result "Smoke test %s at %a: %s" test.po_sid Filepath.pp_pos place
      (if Wpo.is_proved test then "failed"
       else if result.verdict = Failed then "broke: " ^ result.prover_errmsg
       else "passed") in
  List.iter smoke (List.filter (fun test -> not (is_covered tests test)) tests)

(* An unproved assertion is still assumed, so smoke tests mean little until all goals pass. *)
let all_proved = ref false

let () = Db.Main.extend @@ fun () ->
  if Options.Provers.get () <> [] then begin
    let goals = ref [] in
    Wpo.iter_on_goals (fun goal -> goals := goal :: !goals);
    let by_age = List.sort (fun a b -> compare (Wpo.age a) (Wpo.age b)) !goals in
    let tests, goals = List.partition Wpo.is_smoke_test by_age in
    if not (Wp_parameters.SmokeTests.get ()) then all_proved := prove_all goals
    else if !all_proved then smoke_all tests;
    Options.Provers.set [];
    Options.result "Finished"
  end
