(* Refuses the arithmetic that WP would take as exact although the proof is about its error. *)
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

let audited = Kernel_function.Hashtbl.create 17

(* Audits a function, and those that it calls. *)
let rec audit f =
  if not (Kernel_function.Hashtbl.mem audited f || (Kernel_function.get_vi f).vghost) then begin
    Kernel_function.Hashtbl.add audited f ();
    let operations = ref 0 in
    let operation at what =
      incr operations;
      if Options.Rounded.get () then
        refuse at (what ^ " outside the fl_ functions counts as exact") in
    let call at callee =
      if Kernel_function.is_definition callee then audit callee
      else if not (is_wrapper callee) then
        operation at ("a call of " ^ Kernel_function.get_name callee) in
    let visitor = object
      inherit Cil.nopCilVisitor
      method! vstmt statement = if statement.ghost then SkipChildren else DoChildren
      method! vinst instruction =
        (match instruction with
         | Call (_, { enode = Lval (Var g, _); _ }, _, at)
         | Local_init (_, ConsInit (g, _, _), at) -> call at (Globals.Functions.get g)
         | _ -> ());
        DoChildren
      method! vexpr e =
        (match Cil.unrollType (Cil.typeOf e) with
         | TFloat ((FFloat | FLongDouble), _) -> refuse e.eloc "the only floating type is double"
         | _ -> if may_round e then operation e.eloc "arithmetic");
        DoChildren
    end in
    ignore (Cil.visitCilBlock visitor (Kernel_function.get_definition f).sbody);
    if is_wrapper f && !operations <> 1 then
      refuse (Kernel_function.get_location f)
        (Kernel_function.get_name f ^ " must be one operation, which rounds once")
  end

let () = Db.Main.extend @@ fun () ->
  Wp.Wpo.iter ~on_behavior:(fun f _ -> if Kernel_function.is_definition f then audit f) ()
