(** The blocks tile the rounds, and are nearly equal. *)

From Gamecert Require Export Rounds.

Section Tiling.
  Variables (T blocks : nat).
  Hypothesis some : (0 < blocks)%nat.
  Set Default Proof Using "All".

  Notation start := (start T blocks).
  Notation size := (block_length T blocks).

  Lemma start_bounds b : (start b * blocks <= b * T < start b * blocks + blocks)%nat.
  Proof.
    unfold TradeStatements.start.
    generalize (Nat.div_mod (b * T) blocks) (Nat.mod_upper_bound (b * T) blocks). lia.
  Qed.

  Lemma start_le a b : (a <= b)%nat -> (start a <= start b)%nat.
  Proof. generalize (start_bounds a) (start_bounds b). nia. Qed.

  Lemma start_next b : start (S b) = (start b + size b)%nat.
  Proof. unfold block_length. generalize (start_le b (S b)). lia. Qed.

  Lemma start_last : start blocks = T.
  Proof. generalize (start_bounds blocks). nia. Qed.

  Lemma in_block b i : (i < size b)%nat -> block_of T blocks (start b + i) = b.
  Proof.
    intros I. generalize (start_bounds b) (start_bounds (S b)). rewrite start_next. intros.
    symmetry. apply Nat.div_unique with (S (start b + i) * blocks - 1 - T * b)%nat; nia.
  Qed.

  Lemma by_blocks f : sum T f = sum blocks (fun b => sum (size b) (fun i => f (start b + i)%nat)).
  Proof.
    rewrite <- start_last at 1. generalize blocks at 2 3 as n. induction n.
    - now replace (start 0) with O by (generalize (start_bounds 0); nia).
    - now rewrite start_next, sum_join, IHn.
  Qed.
End Tiling.

Lemma nearly_equal T blocks b : (0 < blocks)%nat ->
  Rabs (INR (block_length T blocks b) - INR T / INR blocks) <= 1.
Proof.
  intros some. assert (B := lt_0_INR _ some). set (n := block_length T blocks b).
  assert (n * blocks <= T + blocks /\ T <= n * blocks + blocks)%nat as [A%le_INR A'%le_INR].
  { generalize (start_bounds T blocks some b) (start_bounds T blocks some (S b)).
    rewrite start_next by trivial. lia. }
  rewrite !plus_INR, !mult_INR in *.
  assert (INR T / INR blocks * INR blocks = INR T) by (field; lra).
  split_Rabs; nra.
Qed.
