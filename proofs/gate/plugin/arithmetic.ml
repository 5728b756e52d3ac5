(* Refuses the arithmetic that WP would take as exact although the proof is about its error, and
   reports who calls whom, for reliance.py. *)
open Cil_types

let refuse (at, _) what = Options.result "Refused at %a: %s" Filepath.pp_pos at what
let is_wrapper f = String.starts_with ~prefix:"fl_" (Kernel_function.get_name f)

let is_small_integer e = match Cil.constFoldToInt e with
  | Some n -> Integer.le (Integer.abs n) (Integer.two_power_of_int 53)
  | None -> false

let may_round e = Cil.isFloatingType (Cil.typeOf e) && match e.enode with
  | BinOp _ -> true
  | CastE (_, from) -> not (Cil.isFloatingType (Cil.typeOf from) || is_small_integer from)
  | Const (CReal (_, _, Some text)) ->
    let _, value = Floating_point.parse text in value.f_lower <> value.f_upper
  | _ -> false

(* A NaN compares as no real does. *)
let compares e = match e.enode with
  | BinOp ((Lt | Gt | Le | Ge | Eq | Ne), operand, _, _) | UnOp (LNot, operand, _) ->
    Cil.isFloatingType (Cil.typeOf operand)
  | _ -> false

(* WP's real model takes every floating type for the same reals. So a float may only be read through
   a pointer to const and widened to double, which is exact. *)
let only_double = "the only floating type is double, but for widening a const float in memory"

let is_other_float t = match Cil.unrollType t with
  | TFloat ((FFloat | FLongDouble), _) -> true
  | _ -> false

let widens target cell =
  let source = Cil.typeOfLval cell in
  match Cil.unrollType target, Cil.unrollType source with
  | TFloat (FDouble, _), TFloat (FFloat, _) -> Cil.typeHasQualifier "const" source
  | _ -> false

let rec holds_other_float t = match Cil.unrollType t with
  | TPtr (cell, _) | TArray (cell, _, _) -> holds_other_float cell
  | _ -> is_other_float t

(* WP keeps floats in a memory of their own, which no store of another type reaches. *)
let puns target from =
  let source = Cil.typeOf from in
  let bare t = Cil.typeDeepDropAllAttributes (Cil.unrollTypeDeep t) in
  Cil.isPointerType target && not (Cil.isZero (Cil.stripCasts from)) &&
  (holds_other_float target || holds_other_float source) &&
  not (Cil_datatype.Typ.equal (bare target) (bare source))

let audited = Kernel_function.Hashtbl.create 17

(* Audits a function, and those that it calls. *)
let rec audit f =
  if not (Kernel_function.Hashtbl.mem audited f || (Kernel_function.get_vi f).vghost) then begin
    Kernel_function.Hashtbl.add audited f ();
    let name = Kernel_function.get_name f and operations = ref 0 and callees = ref [] in
    let operation ?(allowed = false) at what =
      incr operations;
      if Options.Rounded.get () && not allowed then
        refuse at (what ^ " outside the fl_ functions counts as exact") in
    let comparison at = operation ~allowed:(Options.May_compare.mem name) at "a comparison" in
    let call callee =
      callees := Kernel_function.get_name callee :: !callees;
      if Kernel_function.is_definition callee then audit callee in
    let visitor = object (self)
      inherit Cil.nopCilVisitor
      val mutable globals = []
      (* A global's initialiser counts as part of each function that names it. *)
      method! vvrbl v =
        if v.vglob && not (Cil.isFunctionType v.vtype) && not (List.memq v globals) then begin
          globals <- v :: globals;
          (Globals.Vars.find v).init |> Option.iter @@ fun init ->
          ignore (Cil.visitCilInit (self :> Cil.cilVisitor) v NoOffset init)
        end;
        SkipChildren
      method! vstmt statement =
        (match statement.skind with
         | If (e, _, _, at) when not statement.ghost && Cil.isFloatingType (Cil.typeOf e) ->
           comparison at
         | _ -> ());
        if statement.ghost then SkipChildren else DoChildren
      method! vinst instruction =
        (match instruction with
         | Call (_, { enode = Lval (Var g, _); _ }, _, _)
         | Local_init (_, ConsInit (g, _, _), _) -> call (Globals.Functions.get g)
         | _ -> ());
        DoChildren
      method! voffs offset =
        (match offset with
         | Field (field, _) when not field.fcomp.cstruct ->
           refuse field.floc "WP takes the members of a union as apart"
         | _ -> ());
        DoChildren
      method! vlval cell =
        if is_other_float (Cil.typeOfLval cell) then refuse (Cil.CurrentLoc.get ()) only_double;
        DoChildren
      method! vexpr e = match e.enode with
        | CastE (target, { enode = Lval ((Mem address, offset) as cell); _ })
          when widens target cell ->
          ignore (Cil.visitCilExpr (self :> Cil.cilVisitor) address);
          ignore (Cil.visitCilOffset (self :> Cil.cilVisitor) offset);
          SkipChildren
        | CastE (target, from) when puns target from ->
          refuse e.eloc "a pointer to float is converted to or from another type";
          DoChildren
        | _ ->
          if is_other_float (Cil.typeOf e) then refuse e.eloc only_double
          else if may_round e then operation e.eloc "arithmetic"
          else if compares e then comparison e.eloc;
          DoChildren
    end in
    ignore (Cil.visitCilBlock visitor (Kernel_function.get_definition f).sbody);
    Options.result "Function %s calls: %s" name (String.concat " " !callees);
    if !operations > 0 then Options.result "Function %s rounds or compares" name;
    if is_wrapper f && !operations + List.length !callees <> 1 then
      refuse (Kernel_function.get_location f) (name ^ " must be one operation, which rounds once")
  end

let () = Db.Main.extend @@ fun () ->
  let has_goals f _ = if Kernel_function.is_definition f then begin
      Options.result "Function %s has goals" (Kernel_function.get_name f);
      audit f
    end in
  Wp.Wpo.iter ~on_behavior:has_goals ()
