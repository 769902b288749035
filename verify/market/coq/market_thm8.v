(** market.thm8: Every symmetric market whose total loss is always in $[0, n]$ has a pure
    equilibrium within $n/2$ of the optimum. That includes every symmetric market within the
    model. *)

From Gamecert Require Import MarketLemmas.

Definition statement : Prop :=
  forall m, (0 < orders m)%nat -> symmetric m ->
    (forall s, is_profile (shape m) s -> 0 <= total_loss m s <= INR (buyers m)) \/ in_model m ->
    exists s, equilibrium m s /\ within m (INR (buyers m) / 2) s.

Theorem proved : statement.
Proof.
  intros m K mirrored ranges.
  assert (range : forall s, is_profile (shape m) s -> 0 <= total_loss m s <= INR (buyers m))
    by (destruct ranges; auto using total_range).
  destruct (potential_maximum m mirrored K) as (s & E & top). exists s. split; trivial.
  intros t T. generalize (top t T) (range t T) (range s (proj1 E)).
  rewrite !welfare_is. unfold potential. lra.
Qed.
