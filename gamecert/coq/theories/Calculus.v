(** Functions of one variable, their derivatives, and the theorems behind the rules on them. *)

From Coq Require Import List Lra.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Import Notions Polynomials Table Syntax.
Import ListNotations.
Open Scope R_scope.

Definition below (strict : bool) := if strict then Rlt else Rle.

Lemma mean_value (f f' : R -> R) strict a b :
  (forall u, a <= u <= b -> continuous f u) ->
  (forall u, a < u < b -> is_derive f u (f' u) /\ below strict 0 (f' u)) ->
  below strict a b -> below strict (f a) (f b).
Proof.
  intros C D order. assert (a <= b) by (destruct strict; cbn in order; lra).
  destruct (MVT_gen f a b (fun u => If a < u < b then f' u else 1)) as (c & _ & E);
    rewrite ?Rmin_left, ?Rmax_right by trivial.
  - intros. rewrite branch_true by trivial. now apply D.
  - intros. now apply continuity_pt_filterlim, C.
  - revert E. generalize (D c). branches; [intros [_ ?]; trivial | intros _];
      destruct strict; cbn in *; nra.
Qed.

(** The slope need not be continuous beyond the ends, so it is first made constant there. *)
Lemma fundamental (f g : R -> R) a b : a <= b ->
  (forall u, a <= u <= b -> continuous f u /\ continuous g u) ->
  (forall u, a < u < b -> is_derive f u (g u)) -> is_RInt g a b (f b - f a).
Proof.
  intros order C D. pose (clamp u := (Rabs (u - a) - Rabs (u - b) + a + b) / 2).
  assert (within : forall u, a <= clamp u <= b /\ (a <= u <= b -> clamp u = u)).
  { intros u. unfold clamp. split_Rabs; lra. }
  pose (h u := g (clamp u)). assert (H : forall u, continuous h u).
  { intros u. apply (continuous_comp clamp g); [|apply C, within].
    apply continuity_pt_filterlim. unfold clamp. reg. }
  assert (I : forall u, is_RInt h a u (RInt h a u)).
  { intros. apply @RInt_correct, @ex_RInt_continuous. auto. }
  assert (G : forall u, is_derive (RInt h a) u (h u)).
  { intros. apply (is_derive_RInt h _ a); trivial. now apply filter_forall. }
  destruct (MVT_gen (fun u => f u - RInt h a u) a b (fun _ => 0)) as (c & _ & E);
    rewrite ?Rmin_left, ?Rmax_right by trivial.
  - intros u U. replace 0 with (g u - h u); [apply @is_derive_minus; auto|].
    unfold h. rewrite (proj2 (within u)); lra.
  - intros u U. apply continuity_pt_filterlim, (continuous_minus f (RInt h a)); [now apply C|].
    apply @ex_derive_continuous. now exists (h u).
  - rewrite RInt_point in E. change (@zero _) with 0 in E.
    assert (area : f b - f a = RInt h a b :> R) by lra. rewrite area.
    apply is_RInt_ext with h; trivial. rewrite Rmin_left, Rmax_right by trivial.
    intros u U. unfold h. rewrite (proj2 (within u)); lra.
Qed.

Lemma stays_above (f : R -> R) u c : continuous f u -> c < f u -> locally u (fun t => c < f t).
Proof. intros C H. apply (C (fun y => c < y)). now apply open_gt. Qed.

Lemma real_power_near (f g : R -> R) u : continuous f u -> 0 < f u ->
  locally u (fun t => exp (g t * ln (f t)) = real_power (f t) (g t)).
Proof.
  intros C H. generalize (stays_above f u 0 C H). apply filter_imp. intros.
  symmetry. now apply branch_true.
Qed.

Lemma real_power_continuous (f g : R -> R) u : continuous f u -> continuous g u ->
  0 < f u \/ 0 < g u -> continuous (fun t => real_power (f t) (g t)) u.
Proof.
  intros F G H. destruct (Rlt_dec 0 (f u)) as [P|N].
  - eapply continuous_ext_loc; [now apply real_power_near|].
    apply continuous_exp_comp, (continuous_mult g); trivial.
    now apply (continuous_comp f ln), continuous_ln.
  - assert (positive : 0 < g u) by tauto. apply filterlim_locally. intros eps.
    pose (top := Rmin 0 (ln eps / (g u / 2))).
    assert (small : locally u (fun t => f t < exp top)).
    { apply (F (fun y => y < exp top)), open_lt. generalize (exp_pos top). lra. }
    generalize (filter_and _ _ small (stays_above g u (g u / 2) G ltac:(lra))).
    apply filter_imp. intros t [low high].
    change (Rabs (real_power (f t) (g t) - real_power (f u) (g u)) < eps). unfold real_power.
    rewrite (branch_false (0 < f u)), (branch_false (g u = 0)), (branch_false (g t = 0)) by lra.
    rewrite Rminus_0_r. branches; [|rewrite Rabs_R0; apply cond_pos].
    rewrite Rabs_pos_eq by (left; apply exp_pos). rewrite <- (exp_ln eps) by apply cond_pos.
    apply exp_increasing.
    assert (L : ln (f t) < top) by (rewrite <- ln_exp; now apply ln_increasing).
    assert (top <= 0) by apply Rmin_l.
    assert (top * (g u / 2) <= ln eps) by (apply Rle_div_r; [lra | apply Rmin_r]). nra.
Qed.

(** A term as a function of one variable, [U]. *)
Inductive curve :=
| U | Const (p : poly)
| Sum (f g : curve) | Difference (f g : curve) | Product (f g : curve) | Quotient (f g : curve)
| Power (f : curve) (n : nat) | Exponential (f : curve) | Logarithm (f : curve)
| SquareRoot (f : curve) | Raised (f g : curve).

Fixpoint constants (f : curve) : list poly :=
  match f with
  | U => []
  | Const p => [p]
  | Sum f g | Difference f g | Product f g | Quotient f g | Raised f g => constants f ++ constants g
  | Power f _ | Exponential f | Logarithm f | SquareRoot f => constants f
  end.

Fixpoint at_ (f : curve) (u : term) : term :=
  match f with
  | U => u
  | Const p => Poly p
  | Sum f g => Add (at_ f u) (at_ g u)
  | Difference f g => Sub (at_ f u) (at_ g u)
  | Product f g => Mul (at_ f u) (at_ g u)
  | Quotient f g => Div (at_ f u) (at_ g u)
  | Power f n => Pow (at_ f u) n
  | Exponential f => Apply Exp (at_ f u)
  | Logarithm f => Apply Ln (at_ f u)
  | SquareRoot f => Apply Sqrt (at_ f u)
  | Raised f g => RealPower (at_ f u) (at_ g u)
  end.

Fixpoint derivative (h : curve) (u : term) : term :=
  match h with
  | U => Int 1
  | Const _ => Int 0
  | Sum f g => Add (derivative f u) (derivative g u)
  | Difference f g => Sub (derivative f u) (derivative g u)
  | Product f g => Add (Mul (derivative f u) (at_ g u)) (Mul (at_ f u) (derivative g u))
  | Quotient f g => Sub (Div (derivative f u) (at_ g u))
                        (Div (Div (Mul (at_ f u) (derivative g u)) (at_ g u)) (at_ g u))
  | Power f n => Mul (Mul (Int (Z.of_nat n)) (derivative f u)) (Pow (at_ f u) (pred n))
  | Exponential f => Mul (derivative f u) (at_ h u)
  | Logarithm f => Div (derivative f u) (at_ f u)
  | SquareRoot f => Div (Div (derivative f u) (at_ h u)) (Int 2)
  | Raised f g => Mul (at_ h u) (Add (Mul (derivative g u) (Apply Ln (at_ f u)))
                                     (Div (Mul (at_ g u) (derivative f u)) (at_ f u)))
  end.

(** The conditions for being continuous at a point, or the further ones for being smooth. *)
Fixpoint conditions (smooth : bool) (h : curve) (u : term) : list formula :=
  let positive f := Less (Int 0) (at_ f u) in
  match h with
  | U | Const _ => []
  | Sum f g | Difference f g | Product f g => conditions smooth f u ++ conditions smooth g u
  | Quotient f g => (if smooth then [] else [Not (Equal (at_ g u) (Int 0))])
                    ++ conditions smooth f u ++ conditions smooth g u
  | Power f _ | Exponential f => conditions smooth f u
  | Logarithm f => (if smooth then [] else [positive f]) ++ conditions smooth f u
  | SquareRoot f => [if smooth then positive f else AtMost (Int 0) (at_ f u)]
                    ++ conditions smooth f u
  | Raised f g => [if smooth then positive f else Any (Cons (positive f) (Cons (positive g) Nil))]
                  ++ conditions smooth f u ++ conditions smooth g u
  end.

Definition continuous_at f u := every (conditions false f u).
Definition differentiable_at f u := every (conditions true f u).

(** The function and its derivative, where the symbols have the values [v]. *)
Definition height v f (u : R) := eval (fun _ => v) (fun _ => u) (at_ f (Var 1)).
Definition slope v f (u : R) := eval (fun _ => v) (fun _ => u) (derivative f (Var 1)).
Definition meets v smooth f (u : R) :=
  List.Forall (holds (fun _ => v) (fun _ => u)) (conditions smooth f (Var 1)).

Ltac apart :=
  repeat match goal with
  | H : List.Forall _ (_ ++ _) |- _ => apply Forall_app in H as [? ?]
  | H : List.Forall _ (_ :: _) |- _ => apply Forall_cons_iff in H as [? ?]
  end.

Lemma height_continuous v f u : meets v false f u -> continuous (height v f) u.
Proof.
  unfold meets. induction f; cbn [conditions]; intros; apart.
  - apply continuous_id.
  - apply continuous_const.
  - apply (continuous_plus (height v f1)); auto.
  - apply (continuous_minus (height v f1)); auto.
  - apply (continuous_mult (height v f1)); auto.
  - apply (continuous_mult (height v f1)), (continuous_Rinv_comp (height v f2)); auto.
  - apply (continuous_comp (height v f) (fun y => y ^ n)); auto.
    apply @ex_derive_continuous. now auto_derive.
  - apply (continuous_exp_comp (height v f)); auto.
  - apply (continuous_comp (height v f) ln), continuous_ln; auto.
  - apply (continuous_sqrt_comp (height v f)); auto.
  - apply (real_power_continuous (height v f1) (height v f2)); auto.
Qed.

Lemma height_derive v f u :
  meets v false f u -> meets v true f u -> is_derive (height v f) u (slope v f u).
Proof.
  unfold meets. induction f; cbn [conditions]; intros; apart;
    repeat match goal with I : ?A -> _, H : ?A |- _ => specialize (I H) end.
  - apply @is_derive_id.
  - exact (is_derive_const (value v p) u).
  - now apply (is_derive_plus (height v f1)).
  - now apply (is_derive_minus (height v f1)).
  - apply (is_derive_mult (height v f1) (height v f2)); auto using Rmult_comm.
  - evar_last; [apply (is_derive_div (height v f1) (height v f2)); eassumption|].
    unfold slope, height. cbn in *. now field.
  - evar_last; [apply (is_derive_pow (height v f)); eassumption|]. now rewrite INR_IZR_INZ.
  - exact (is_derive_comp exp (height v f) u _ _ (is_derive_exp _) IHf).
  - now refine (is_derive_comp ln (height v f) u _ _ (is_derive_ln _ _) IHf).
  - evar_last; [apply (is_derive_sqrt (height v f)); eassumption|].
    unfold slope, height. cbn in *. field. now apply Rgt_not_eq, sqrt_lt_R0.
  - assert (positive : 0 < height v f1 u) by assumption.
    eapply is_derive_ext_loc.
    { apply (real_power_near (height v f1) (height v f2)); trivial. now apply height_continuous. }
    evar_last.
    + apply (is_derive_comp exp); [apply is_derive_exp|].
      apply (is_derive_mult (height v f2)); [eassumption | | apply Rmult_comm].
      apply (is_derive_comp ln (height v f1)); [now apply is_derive_ln | eassumption].
    + unfold slope, height in *. cbn. rewrite branch_true by trivial.
      unfold scal, Hierarchy.plus, mult. cbn. unfold mult. cbn. field. lra.
Qed.

(** The same, for the terms that the checker builds. *)
Lemma curve_ext M e t v f : (forall c, In c (constants f) -> value (M e) c = value v c) ->
  let u := eval M e t in
  eval M e (at_ f t) = height v f u /\ eval M e (derivative f t) = slope v f u /\
  forall smooth, List.Forall (holds M e) (conditions smooth f t) -> meets v smooth f u.
Proof.
  intros H u. unfold height, slope, meets. set (N := fun _ : point => v). set (d := fun _ => u).
  enough (eval M e (at_ f t) = eval N d (at_ f (Var 1)) /\
          eval M e (derivative f t) = eval N d (derivative f (Var 1)) /\
          forall smooth, map (holds M e) (conditions smooth f t)
                         = map (holds N d) (conditions smooth f (Var 1))) as (A & B & C).
  { repeat split; trivial. intros smooth F. apply (Forall_map (holds N d) (fun P => P)).
    rewrite <- C. now apply Forall_map. }
  induction f; cbn [constants] in H;
    try (destruct IHf as (A & B & C); [now auto|]);
    try (destruct IHf1 as (A & B & C); [now auto with datatypes|];
         destruct IHf2 as (A' & B' & C'); [now auto with datatypes|]);
    repeat split; try intros [|]; cbn [conditions]; rewrite ?map_app, ?C, ?C';
    cbn; now rewrite ?A, ?B, ?A', ?B', ?H by now left.
Qed.

Lemma at_value M e f t : eval M e (at_ f t) = height (M e) f (eval M e t).
Proof. now apply curve_ext. Qed.

Section Along.
  Variables (M : point -> positive -> R) (e : point) (x : positive) (f : curve).

  Definition along := forall c u, In c (constants f) -> value (M (move e x u)) c = value (M e) c.

  Variable u : R.
  Hypothesis H : along.

  Let same t := curve_ext M (move e x u) t (M e) f (fun c => H c u).
  Let here : eval M (move e x u) (Var x) = u.
  Proof. cbn. unfold move. now rewrite Pos.eqb_refl. Qed.

  Lemma height_moved p :
    eval M (move e x u) (at_ f (Poly p)) = height (M e) f (value (M (move e x u)) p).
  Proof. apply (same (Poly p)). Qed.

  Lemma height_along : eval M (move e x u) (at_ f (Var x)) = height (M e) f u.
  Proof. rewrite <- here at 2. apply same. Qed.

  Lemma slope_along : eval M (move e x u) (derivative f (Var x)) = slope (M e) f u.
  Proof. rewrite <- here at 2. apply same. Qed.

  Lemma continuous_along :
    holds M (move e x u) (continuous_at f (Var x)) -> continuous (height (M e) f) u.
  Proof. intros C%every_holds. apply height_continuous. rewrite <- here. now apply same. Qed.

  Lemma differentiable_along :
    holds M (move e x u) (continuous_at f (Var x)) ->
    holds M (move e x u) (differentiable_at f (Var x)) ->
    is_derive (height (M e) f) u (slope (M e) f u).
  Proof.
    intros C%every_holds D%every_holds. apply height_derive; rewrite <- here; now apply same.
  Qed.
End Along.
