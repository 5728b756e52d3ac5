(* Refuses the arithmetic that WP would take as exact although the proof is about its error. *)
open Cil_types

let refuse (at, _) what = Options.result "Refused at %a: %s" Filepath.pp_pos at what
let is_wrapper (f : varinfo) = String.starts_with ~prefix:"fl_" f.vname

let is_small_integer e = match Cil.constFoldToInt e with
  | Some n -> Integer.le (Integer.abs n) (Integer.two_power_of_int 53)
  | None -> false

let may_round e = Cil.isFloatingType (Cil.typeOf e) && match e.enode with
  | BinOp _ -> true
  | CastE (_, from) -> not (Cil.isFloatingType (Cil.typeOf from) || is_small_integer from)
  | Const (CReal (_, _, Some text)) ->
    let _, value = Floating_point.parse text in value.f_lower <> value.f_upper
  | _ -> false

(* A function without a body here computes what its contract over the reals says. *)
let is_opaque (f : varinfo) = not (Kernel_function.is_definition (Globals.Functions.get f))

class auditor = object (self)
  inherit Visitor.frama_c_inplace
  val mutable operations = 0

  method private operation at what =
    operations <- operations + 1;
    if Options.Rounded.get () then refuse at (what ^ " outside the fl_ functions counts as exact")

  method! vfunc f =
    operations <- 0;
    let finish f =
      if is_wrapper f.svar && operations <> 1 then
        refuse f.svar.vdecl (f.svar.vname ^ " must be one operation, which rounds once");
      f in
    if f.svar.vghost || Cil.is_in_libc f.svar.vattr then SkipChildren else DoChildrenPost finish

  method! vstmt_aux statement = if statement.ghost then SkipChildren else DoChildren

  method! vinst instruction =
    (match instruction with
     | Call (_, { enode = Lval (Var f, _); _ }, _, at) | Local_init (_, ConsInit (f, _, _), at) ->
       if is_opaque f && not (is_wrapper f) then self#operation at ("a call of " ^ f.vname)
     | _ -> ());
    DoChildren

  method! vexpr e =
    (match Cil.unrollType (Cil.typeOf e) with
     | TFloat ((FFloat | FLongDouble), _) -> refuse e.eloc "the only floating type is double"
     | _ -> if may_round e then self#operation e.eloc "arithmetic");
    DoChildren
end

let () = Db.Main.extend @@ fun () ->
  if Options.Provers.get () <> [] && not (Wp.Wp_parameters.SmokeTests.get ()) then
    Visitor.visitFramacFileSameGlobals (new auditor :> Visitor.frama_c_visitor) (Ast.get ())
