(** Proofs for every n. A consequence goes through the checker for real numbers, with applications,
    folds and quantified formulas as its variables. Nothing here is trusted. *)

From Coq Require Import List Classical_Prop Morphisms_Prop.
From Gamecert Require Export Facts Schemas.
Import ListNotations.
Open Scope R_scope.

(** What the variables 1, 2, … stand for. A proposition is written "0 < v". *)
Inductive unknowns :=
| no_unknown | real (x : R) (rest : unknowns) | claim (A : Prop) (rest : unknowns).

Fixpoint drop (n : nat) (u : unknowns) : unknowns :=
  match n, u with S n, (real _ u | claim _ u) => drop n u | _, _ => u end.

Definition from (k : positive) := drop (pred (Pos.to_nat k)).
Definition head_value u := match u with real x _ => x | claim A _ => indicator A | _ => 0 end.
Definition head_positive u := match u with claim A _ => A | _ => 0 < head_value u end.

Section Reading.
  Variable u : unknowns.

  (** As [eval] and [holds], but these unfold to the unknown propositions themselves. *)
  Fixpoint worth (t : term) : R :=
    match t with
    | Var k => head_value (from k u)
    | Int z => IZR z
    | Add a b => worth a + worth b
    | Sub a b => worth a - worth b
    | Mul a b => worth a * worth b
    | Div a b => worth a / worth b
    | Pow a n => worth a ^ n
    | Apply f a => apply f (worth a)
    | Branch test a b => If means test then worth a else worth b
    | Poly _ | Integral _ _ _ _ => 0
    end
  with means (f : formula) : Prop :=
    match f with
    | Less (Int 0) (Var k) => head_positive (from k u)
    | Less a b => worth a < worth b
    | AtMost a b => worth a <= worth b
    | Equal a b => worth a = worth b
    | Not f => ~ means f
    | Implies f g => means f -> means g
    | All fs => all_mean fs
    | Any fs => any_means fs
    | Lit _ | Integrable _ _ _ _ _ => True
    end
  with all_mean (fs : formulas) : Prop :=
    match fs with
    | Nil => True
    | Cons f fs => match fs with Nil => means f | _ => means f /\ all_mean fs end
    end
  with any_means (fs : formulas) : Prop :=
    match fs with
    | Nil => False
    | Cons f fs => match fs with Nil => means f | _ => means f \/ any_means fs end
    end.

  Lemma means_less a b : means (Less a b) <-> worth a < worth b.
  Proof.
    destruct a as [|[]| | | | | | | | |]; try reflexivity. destruct b; try reflexivity.
    cbn. destruct (from x u); try reflexivity. symmetry. apply indicator_positive.
  Qed.

  (** The premises imply the conclusion. *)
  Fixpoint follows (premises : list formula) (conclusion : Prop) : Prop :=
    match premises with [] => conclusion | f :: rest => means f -> follows rest conclusion end.

  Fixpoint naming (names : list (positive * term)) (conclusion : Prop) : Prop :=
    match names with
    | [] => conclusion
    | (k, t) :: rest => head_value (from k u) = worth t -> naming rest conclusion
    end.
End Reading.

Section Replacing.
  Variable known : positive -> term.

  Fixpoint in_term (t : term) : term :=
    match t with
    | Var k => known k
    | Int z => Int z
    | Add a b => Add (in_term a) (in_term b)
    | Sub a b => Sub (in_term a) (in_term b)
    | Mul a b => Mul (in_term a) (in_term b)
    | Div a b => Div (in_term a) (in_term b)
    | Pow a n => Pow (in_term a) n
    | Apply f a => Apply f (in_term a)
    | Branch test a b => Branch (in_formula test) (in_term a) (in_term b)
    | Poly _ | Integral _ _ _ _ => Int 0
    end
  with in_formula (f : formula) : formula :=
    match f with
    | Less a b => Less (in_term a) (in_term b)
    | AtMost a b => AtMost (in_term a) (in_term b)
    | Equal a b => Equal (in_term a) (in_term b)
    | Not f => Not (in_formula f)
    | Implies f g => Implies (in_formula f) (in_formula g)
    | All fs => All (in_formulas fs)
    | Any fs => Any (in_formulas fs)
    | Lit _ | Integrable _ _ _ _ _ => All Nil
    end
  with in_formulas (fs : formulas) : formulas :=
    match fs with Nil => Nil | Cons f fs => Cons (in_formula f) (in_formulas fs) end.

  Lemma replacing_sound u M e : (forall k, eval M e (known k) = head_value (from k u)) ->
    (forall t, eval M e (in_term t) = worth u t) /\
    (forall f, holds M e (in_formula f) <-> means u f) /\
    (forall fs, (all_hold M e (in_formulas fs) <-> all_mean u fs) /\
                (any_holds M e (in_formulas fs) <-> any_means u fs)).
  Proof.
    intros K. apply syntax_ind; intros; rewrite ?means_less; try exact (K _);
      try (simpl; rewrite ?H, ?H0; reflexivity).
    - change (branch (holds M e (in_formula test)) (eval M e (in_term a)) (eval M e (in_term b))
              = branch (means u test) (worth u a) (worth u b)).
      rewrite H0, H1. now apply branch_iff.
    - apply H.
    - apply H.
    - now split.
    - destruct fs; [split; exact H|]. destruct H0 as [A B].
      exact (conj (and_iff_morphism _ _ H _ _ A) (or_iff_morphism _ _ H _ _ B)).
  Qed.
End Replacing.

(** Each name comes to stand for the normal form of its term, as it does in the kernel. *)
Fixpoint check_with table candidates known names premises f p : bool :=
  match names with
  | [] => proves table candidates [] (Not (every (map (in_formula known) (premises ++ [Not f])))) p
  | (k, t) :: rest =>
      match polynomial table candidates (in_term known t) with
      | Some q => let known j := if Pos.eqb j k then Poly q else known j in
                  check_with table candidates known rest premises f p
      | None => false
      end
  end.

Definition check_consequence ds := check_with (table_of ds) (candidates_of ds) Var.

Theorem consequence ds names premises f p :
  check_consequence ds names premises f p = true ->
  forall u, naming u names (follows u premises (means u f)).
Proof.
  intros H u. revert H. unfold check_consequence.
  assert (HM := table_of_model ds). set (M := model (table_of ds)) in HM.
  set (e := fun k => head_value (from k u)).
  assert (K : forall k, eval M e (Var k) = head_value (from k u)) by reflexivity.
  revert K. generalize Var. induction names as [|[k t] names IH]; intros known K H;
    destruct (replacing_sound known u M e K) as (terms & formulas & _); cbn [check_with naming] in *.
  - assert (N := proves_sound _ _ M HM eq_refl _ _ _ e H (Forall_nil _)).
    change (~ holds M e (every (map (in_formula known) (premises ++ [Not f])))) in N.
    rewrite every_holds in N. clear H. induction premises as [|g premises IH]; cbn [follows].
    + apply NNPP. contradict N. constructor; trivial. now apply formulas.
    + intros G%formulas. apply IH. contradict N. now constructor.
  - destruct (polynomial _ _ _) as [q|] eqn:Q; [|easy]. intros E. revert H. apply IH. intros j.
    destruct (Pos.eqb_spec j k) as [->|]; trivial. rewrite E, <- terms.
    now apply (normal_sound _ _ M HM eq_refl) with (1 := Q).
Qed.

Definition named (k : positive) (t : term) := (k, t).
Definition by_contradiction := NNPP.

(* To compare a formula with its text, Coq should unfold the reading and leave the words alone. *)
#[global] Strategy expand
  [naming follows worth means all_mean any_means head_value head_positive from apply].
#[global] Strategy 1000
  [sum_over product_over max_over min_over all_in any_in floor sqrt ln exp branch IZR].

#[global] Open Scope R_scope.
