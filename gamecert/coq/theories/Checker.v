(** What an exported certificate calls: the checks, their theorems, and what each symbol obeys. *)

From Coq Require Import QArith List.
From Gamecert Require Export Refutations.
From Gamecert Require Import Analysis.
Import ListNotations.
Open Scope R_scope.

Definition check ds f p := proves (table_of ds) (candidates_of ds) [] f p.
Definition check_point ds rs f p := finds (table_of ds) (candidates_of ds) [] rs f p.
Definition check_names ds := normal_forms (table_of ds) (candidates_of ds).

(** The point whose coordinates 1, 2, … are listed. *)
Definition coordinates (xs : list R) : point := fun x => nth (pred (Pos.to_nat x)) xs 0.

Theorem check_sound ds f p xs :
  check ds f p = true -> holds (model (table_of ds)) (coordinates xs) f.
Proof. intros H. apply proves_sound with (3 := H); auto using table_of_model. Qed.

Theorem check_point_sound ds rs f p :
  check_point ds rs f p = true -> exists e, holds (model (table_of ds)) e f.
Proof. intros H. apply finds_sound with (3 := H) (e := fun _ => 0); auto using table_of_model. Qed.

(** A statement may name terms, and that they are defined. In the formula that is checked, each
    name stands for its normal form. These tactics take the names off the goal one by one. *)
Definition check_names_sound ds e pairs (checked : check_names ds pairs = true) :=
  normal_forms_sound _ _ _ (table_of_model ds) eq_refl e pairs checked.

Lemma named_value (P : R -> Prop) (a b : R) : b = a -> P b -> forall x, x = a -> P x.
Proof. now intros -> ? ? ->. Qed.

Ltac name_term ds e names :=
  let H := fresh in
  destruct names as [H names]; specialize (H (truth_first _ _ (table_of_model ds) eq_refl e));
  lazymatch goal with |- forall x, x = ?a -> @?P x => refine (named_value P a _ H _) end;
  clear H; cbv beta.

(** That a name is defined is only ever required, never supposed. So it may be weakened. *)
Ltac weaken H :=
  lazymatch goal with
  | |- _ /\ _ => split; [weaken constr:(proj1 H) | weaken constr:(proj2 H)]
  | |- _ -> _ => let C := fresh in intro C; weaken constr:(H C)
  | K : _ -> ?D |- ?D => tryif is_var D then exact (K H) else exact H
  | _ => exact H
  end.

Ltac name_condition names :=
  let H := fresh in let D := fresh "defined" in let E := fresh in let T := fresh in
  destruct names as [H names]; intros D E;
  lazymatch type of H with ?L -> _ => assert (L -> D) end;
  [intro T; apply E; weaken constr:(H T) | clear H E].

(** What is true of each kind of symbol. *)
Program Definition branch_cases (l : literal) (p q : poly) : fact :=
  let t := Branch (Lit l) (Poly p) (Poly q) in
  {| says := both (Implies (Lit l) (Equal t (Poly p))) (Implies (Not (Lit l)) (Equal t (Poly q)))
    |}.
Next Obligation. split; [apply branch_true | apply branch_false]. Qed.

Program Definition inverse_cases (p : poly) : fact :=
  {| says := Implies (Not (Equal (Poly p) (Int 0))) (Equal (Mul (Apply Inv (Poly p)) (Poly p)) (Int
    1)) |}.
Next Obligation. now apply Rinv_l. Qed.

Program Definition sqrt_cases (p : poly) : fact :=
  let t := Apply Sqrt (Poly p) in
  {| says := Implies (AtMost (Int 0) (Poly p)) (both (AtMost (Int 0) t) (Equal (Mul t t) (Poly p)))
    |}.
Next Obligation. split; [apply sqrt_pos | now apply sqrt_sqrt]. Qed.

Program Definition floor_cases (p : poly) : fact :=
  let t := Apply Floor (Poly p) in
  {| says := both (AtMost t (Poly p)) (Less (Poly p) (Add t (Int 1))) |}.
Next Obligation. apply floor_bounds. Qed.

(** Lists without implicit arguments, which Coq reads several times faster. *)
Definition X0 : monomial := [].
Definition X (k : positive) (m : monomial) : monomial := k :: m.
Definition P0 : poly := [].
Definition P (m : monomial) (n : Z) (d : positive) (p : poly) : poly := (m, n # d) :: p.
Definition no_literal : list literal := [].
Definition also (l : literal) (ls : list literal) := l :: ls.
Definition no_entry : list definition := [].
Definition entry (d : definition) (ds : list definition) := d :: ds.
