(** The words that statements use beyond the standard library's. Trusted: read this file. *)

From Coq Require Export Reals.
From Coq Require Import Classical_Prop List.
From Coquelicot Require Import Coquelicot.

#[global] Open Scope R_scope.

Definition branch (condition : Prop) (a b : R) : R :=
  if ClassicalDedekindReals.sig_not_dec condition then a else b.

Notation "'If' c 'then' a 'else' b" := (branch c a b) (at level 200, right associativity).

Lemma branch_true (c : Prop) a b : c -> (If c then a else b) = a.
Proof. unfold branch. destruct (ClassicalDedekindReals.sig_not_dec c); tauto. Qed.

Lemma branch_false (c : Prop) a b : ~ c -> (If c then a else b) = b.
Proof. unfold branch. destruct (ClassicalDedekindReals.sig_not_dec c); tauto. Qed.

(** Splits into the two sides of each [If], innermost first. *)
Ltac branches :=
  repeat match goal with
  | |- context [branch ?c _ _] =>
      lazymatch c with context [branch] => fail | _ => idtac end;
      let H := fresh in
      destruct (classic c) as [H|H];
        [rewrite !(branch_true c) by exact H | rewrite !(branch_false c) by exact H]
  end.

Definition floor (x : R) : R := IZR (Int_part x).

(** A power with a real exponent. Statements require a > 0, or else a = 0 and b ≥ 0. *)
Definition real_power (a b : R) : R := If 0 < a then exp (b * ln a) else If b = 0 then 1 else 0.

(** Riemann's integral. Its value means something only where it is [integrable]. *)
Definition integral (a b : R) (f : R -> R) : R := RInt f a b.

(** The integral exists, and the integrand is [defined] at all but finitely many points. *)
Definition integrable (a b : R) (f : R -> R) (defined : R -> Prop) : Prop :=
  a <= b /\ ex_RInt f a b /\
  exists exceptions, forall u, a < u < b -> ~ In u exceptions -> defined u.
